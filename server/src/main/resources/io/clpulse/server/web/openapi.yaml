openapi: 3.1.0
info:
  title: clpulse
  version: "1"
  description: |
    Results of OpenCL test runs. Times are ISO 8601 and durations are nanoseconds. Unless a schema has a `required`
    list, every property is present, and null where it is unknown. Later versions may add properties and enum values.
    A query parameter that a route does not list is refused.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]
security: [{token: []}, {}]

paths:
  /health/ready:
    get:
      summary: Whether uploads are accepted
      security: []
      responses:
        "200":
          description: They are.
          content: {application/json: {schema: {type: object, properties: {ready: {const: true}}}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      summary: Metrics
      responses:
        "200": {description: Prometheus text., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/openapi.yaml:
    get:
      summary: This document
      responses:
        "200": {description: OpenAPI 3.1., content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/session:
    get:
      summary: What the caller may do
      security: []
      responses:
        "200": {$ref: "#/components/responses/Session"}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Trade the bearer token for a cookie, as the page does
      responses:
        "200": {$ref: "#/components/responses/Session"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Remove that cookie
      security: []
      responses:
        "200": {$ref: "#/components/responses/Session"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/ingest:
    post:
      summary: Make a run of a log or report, or of each in a zip or tar
      description: |
        The body is the file itself, plain or compressed, or a form of expectation files and then that file. It is read as
        it arrives. The answer comes once Kafka has the runs. An error that has a `run_id` means that the server kept
        what it had read.
      parameters:
        - name: Idempotency-Key
          in: header
          schema: {type: string, minLength: 1, maxLength: 255}
          description: A repeat stores nothing and gets the first answer. With another body or other labels it gets 422.
        - {name: suite, in: query, schema: {type: string}, description: Overrides what the file says; so do the other labels.}
        - {name: device, in: query, schema: {type: string}}
        - {name: revision, in: query, schema: {type: string}}
        - {name: position, in: query, schema: {type: integer}, description: The run's place in its lane.}
        - {name: job, in: query, schema: {type: string}}
        - {name: branch, in: query, schema: {type: string}}
        - {name: base, in: query, schema: {type: string}, description: The build that the run proposes a change to. It then leaves history and alerts alone.}
        - {name: source, in: query, schema: {type: string, default: upload}, description: The file's name.}
        - {name: from, in: query, schema: {type: string}, description: The format as in `clpulse ingest --from`.}
        - {name: wait, in: query, schema: {type: boolean}, description: Answer once the run is judged and archived.}
      requestBody:
        required: true
        content:
          application/octet-stream: {}
          multipart/form-data:
            schema:
              type: object
              required: [log]
              properties:
                baseline: {type: array, items: {type: string, format: binary}, description: As `--baseline`.}
                flakes: {type: array, items: {type: string, format: binary}, description: As `--flakes`.}
                skips: {type: array, items: {type: string, format: binary}, description: As `--skips`.}
                log: {type: string, format: binary, description: The last part. Its file name is the default source.}
      responses:
        "200":
          description: |
            The runs are stored, whatever their verdicts. Of several, `run_id`, `format`, `outcome` and `base` are the
            worst run's, and the numbers and lists cover them all.
          headers:
            Idempotent-Replayed: {schema: {type: boolean}, description: Present when an earlier request stored the runs.}
          content:
            application/json:
              schema:
                type: object
                required: [run_id, format, outcome, test_counts, runs, passed_over]
                properties:
                  run_id: {type: string}
                  format: {type: string}
                  outcome: {$ref: "#/components/schemas/Outcome"}
                  test_counts: {$ref: "#/components/schemas/Counts"}
                  regressions: {type: integer, description: Only with wait.}
                  findings: {type: array, items: {type: string}, description: Only with wait. A line for each thing that is new.}
                  new_skips: {type: integer, description: Only with wait. Tests and subtests that are skipped and ran in the build before.}
                  excused: {type: integer, description: Only with wait. The number of failures that are excused.}
                  fallback: {$ref: "#/components/schemas/Fallbacks"}
                  marks: {$ref: "#/components/schemas/MarkedFailures"}
                  notes: {type: array, items: {type: string}, description: Only with wait. What the run was compared with.}
                  base: {$ref: "#/components/schemas/CitedRun"}
                  runs: {$ref: "#/components/schemas/UploadedRuns"}
                  passed_over: {$ref: "#/components/schemas/PassedOver"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/events:
    get:
      summary: Follow every run
      parameters: [{$ref: "#/components/parameters/types"}, {$ref: "#/components/parameters/lastEventId"}]
      responses:
        "200": {$ref: "#/components/responses/Events"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/events:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: Follow one run
      description: A stream that has passed the run's end, its final summary and its judgement is closed.
      parameters:
        - {$ref: "#/components/parameters/types"}
        - {name: from, in: query, schema: {enum: [start, now], default: start}}
        - {$ref: "#/components/parameters/lastEventId"}
      responses:
        "200": {$ref: "#/components/responses/Events"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/runs:
    get:
      summary: Runs, the last to arrive first
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {$ref: "#/components/parameters/suite"}
        - {$ref: "#/components/parameters/device"}
        - {name: job, in: query, schema: {type: string}}
        - {name: outcome, in: query, schema: {$ref: "#/components/schemas/Outcome"}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/ListedRun"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lanes:
    get:
      summary: Each suite on each device, with its latest runs
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Lane"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs:
    get:
      summary: Jobs, the one with the newest run first
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Job"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: One run's latest summary
      responses:
        "200": {description: The run., content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Take a run out of every view, history and alerts
      description: The id may be the start or the end of one, or latest, or several of these with commas.
      responses:
        "200": {$ref: "#/components/responses/Amended"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/relabel:
    parameters: [{$ref: "#/components/parameters/runId"}]
    post:
      summary: Change a run's labels, as if it had always had them
      description: The id may be the start or the end of one, or latest, or several of these with commas.
      parameters:
        - {name: suite, in: query, schema: {type: string}}
        - {name: device, in: query, schema: {type: string}}
        - {name: revision, in: query, schema: {type: string}}
        - {name: position, in: query, schema: {type: integer}}
        - {name: branch, in: query, schema: {type: string}}
        - {name: job, in: query, schema: {type: string}}
        - {name: base, in: query, schema: {type: string}}
        - {name: clear, in: query, schema: {type: string}, description: "The labels to take away, with commas."}
      responses:
        "200": {$ref: "#/components/responses/Amended"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/failures:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: A run's failures by cause, new ones first
      description: Until the run is `settled`, more may follow.
      parameters:
        - {name: unfinished, in: query, schema: {type: boolean}, description: The executions that started and have no end instead.}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/FailureGroup"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/tests:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: The tests of a run that has ended, worst first
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {$ref: "#/components/parameters/status"}
        - {$ref: "#/components/parameters/level"}
        - {name: flaky, in: query, schema: {type: boolean}, description: Only those that both passed and failed.}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/TestSummary"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/verdicts:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: A run's verdicts so far
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {$ref: "#/components/parameters/status"}
        - {$ref: "#/components/parameters/level"}
        - {$ref: "#/components/parameters/test"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/iteration"}
        - {name: order, in: query, schema: {enum: [oldest, newest, worst], default: oldest}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Verdict"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/test:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: One execution of a test, with its whole message and output
      description: With no iteration, the first of those with the worst status.
      parameters:
        - {$ref: "#/components/parameters/requiredTest"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/iteration"}
      responses:
        "200": {description: The execution., content: {application/json: {schema: {$ref: "#/components/schemas/Execution"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/grid:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: The tests that ran more than once, by iteration
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/GridRow"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/judgement:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: What the run was compared with
      responses:
        "200":
          description: Nulls and no notes until the run has been judged.
          content:
            application/json:
              schema:
                type: object
                properties:
                  regressions: {type: [integer, "null"]}
                  notes: {type: array, items: {type: string}, description: "What keeps history from saying more. A sentence each."}
                  base: {oneOf: [{$ref: "#/components/schemas/RunLabel"}, {type: "null"}], description: "The last run of the build that a change was compared with."}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/history:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: A test in the runs of this run's lane, newest first
      parameters:
        - {$ref: "#/components/parameters/requiredTest"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/PastResult"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/failed-tests:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: The tests of one cause
      parameters:
        - {name: cause, in: query, required: true, schema: {type: string}, description: "A cause's id."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/CauseMember"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/open-tests:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: The tests that started and have no verdict
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/OpenTest"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/outline:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: How many distinct tests a run has, and whether a diff can be made of it
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                properties:
                  distinct_tests: {oneOf: [{$ref: "#/components/schemas/DistinctTests"}, {type: "null"}], description: "Null unless a test ran more than once."}
                  has_previous: {type: boolean}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/launches:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: A run's launches
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {name: outside, in: query, schema: {type: boolean}, description: "Only those of no test."}
        - {name: order, in: query, schema: {enum: [oldest, newest, slowest, failed], default: oldest}}
        - {$ref: "#/components/parameters/test"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/iteration"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Launch"}}
                  total: {type: integer}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/timings:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: The kernels and measurements of a run that has ended, slowest kernels first
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Timing"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/findings:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: What explaining a run's failures found, those that blame something first
      parameters:
        - {$ref: "#/components/parameters/test"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/KernelFinding"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/builds:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: The programs that a run or test built or launched a kernel of, failed builds first
      parameters:
        - {$ref: "#/components/parameters/test"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/iteration"}
        - {name: which, in: query, schema: {enum: [all, failed, suspect], default: all}, description: A suspect build succeeded and is behind a failure.}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/ProgramBuild"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/api-errors:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: The OpenCL calls that returned an error, those of failed tests first
      parameters:
        - {$ref: "#/components/parameters/test"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/iteration"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/ApiError"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/stacks:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: Where programs were when they crashed or ran out of time
      parameters:
        - {$ref: "#/components/parameters/test"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/iteration"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Stack"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/evidence/{hash}:
    parameters:
      - {$ref: "#/components/parameters/runId"}
      - {name: hash, in: path, required: true, schema: {type: string, pattern: "^[0-9a-f]{64}$"}}
    get:
      summary: A source, log or reproducer that the run gave
      description: One that was not sent is a 404, and one that was pruned a 410, each with the reason.
      responses:
        "200":
          description: Its bytes. What is not text comes as an attachment.
          content: {text/plain: {}, application/zip: {}, application/octet-stream: {}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/log:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: A passage of a run's raw output, by default its end
      parameters:
        - {name: before, in: query, schema: {type: integer}, description: The `earlier` of another answer.}
        - {name: after, in: query, schema: {type: integer}, description: The `later` of another answer.}
        - {name: find, in: query, schema: {type: string}, description: "Begin where this text next occurs."}
      responses:
        "200":
          description: About 256 KiB of text at most.
          content:
            application/json:
              schema:
                type: object
                properties:
                  text: {type: string}
                  earlier: {type: [integer, "null"], description: Null at the start of the log.}
                  later: {type: [integer, "null"], description: The after that gives the text behind this. Null at the end.}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/log.txt:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: A run's whole raw output
      responses:
        "200": {description: The bytes as they were printed., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/flaky:
    get:
      summary: Tests by what their lane's history says, the surest to fail first
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {$ref: "#/components/parameters/suite"}
        - {$ref: "#/components/parameters/device"}
        - {name: class, in: query, explode: false, schema: {type: array, items: {$ref: "#/components/schemas/TestClass"}, default: [flaky]}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/ClassifiedTest"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trends:
    get:
      summary: Timing series over their lane's runs, those with a step first
      parameters:
        - {$ref: "#/components/parameters/search"}
        - {$ref: "#/components/parameters/suite"}
        - {$ref: "#/components/parameters/device"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Trend"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/diff:
    get:
      summary: What differs between two runs, revisions or devices
      description: The limit and offset apply to each kind of change.
      parameters:
        - {name: before, in: query, schema: {type: string}, description: By default the build before or a change's base.}
        - {name: after, in: query, required: true, schema: {type: string}, description: A side as in `clpulse diff`.}
        - {$ref: "#/components/parameters/suite"}
        - {$ref: "#/components/parameters/device"}
        - {name: kind, in: query, explode: false, schema: {type: array, items: {$ref: "#/components/schemas/ChangeKind"}}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  before: {type: array, items: {$ref: "#/components/schemas/RunFacts"}}
                  after: {type: array, items: {$ref: "#/components/schemas/RunFacts"}}
                  totals: {type: object, additionalProperties: {type: integer}, description: The number of changes by kind.}
                  items: {type: array, items: {$ref: "#/components/schemas/Change"}}
                  not_run: {type: array, items: {$ref: "#/components/schemas/LaneName"}, description: "The earlier side's lanes that the later side has no run of."}
                  threshold: {type: number, description: "The smallest change in time as a fraction. It doubles for durations and under three samples."}
                  setup:
                    type: array
                    description: The lanes whose driver variables, extensions or limits differ. It is whole on every page.
                    items:
                      type: object
                      properties:
                        suite: {type: string}
                        device: {type: string}
                        changes:
                          type: array
                          items:
                            type: object
                            properties:
                              kind: {type: string, enum: [variable, extension, limit]}
                              name: {type: string}
                              before: {type: [string, "null"], description: Null for unset or absent.}
                              after: {type: [string, "null"]}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/links:
    get:
      summary: The templates of links to other sites
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                properties:
                  commit: {type: [string, "null"]}
                  compare: {type: [string, "null"]}
                  job: {type: [string, "null"]}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/build:
    get:
      summary: A revision or job across lanes
      parameters:
        - {$ref: "#/components/parameters/build"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BuildState"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/build/causes:
    get:
      summary: A build's failures by cause, new ones first
      parameters:
        - {$ref: "#/components/parameters/build"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/SharedCause"}}
                  total: {type: integer}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/build/failed-tests:
    get:
      summary: The tests of one cause in a build
      parameters:
        - {$ref: "#/components/parameters/build"}
        - {name: cause, in: query, required: true, schema: {type: string}, description: "A cause's id."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/CauseMember"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/test/suites:
    get:
      summary: The suites whose latest builds have a test
      parameters:
        - {$ref: "#/components/parameters/requiredTest"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/test/results:
    get:
      summary: A test on each device of a suite; the limit and offset count builds, back from the latest
      parameters:
        - {name: suite, in: query, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/requiredTest"}
        - {$ref: "#/components/parameters/subtest"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  builds: {type: array, items: {$ref: "#/components/schemas/RunLabel"}, description: "Oldest first."}
                  items: {type: array, items: {$ref: "#/components/schemas/TestSquare"}}
                  causes: {type: array, items: {$ref: "#/components/schemas/CauseSample"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/test/times:
    get:
      summary: A test's timing series on each device, in a suite's latest 30 builds
      parameters:
        - {name: suite, in: query, required: true, schema: {type: string}}
        - {name: test, in: query, schema: {type: string}, description: "Without it, what is outside tests."}
        - {name: kernel, in: query, schema: {type: string}, description: "Only the series of this name."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  builds: {type: array, items: {$ref: "#/components/schemas/RunLabel"}, description: "Oldest first."}
                  items: {type: array, items: {$ref: "#/components/schemas/SeriesAcrossDevices"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/kernel/tests:
    get:
      summary: The tests that launch a kernel in the latest builds
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}, description: "The kernel's."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/KernelUse"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/kernel/programs:
    get:
      summary: The programs that hold a kernel in the latest builds
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}, description: "The kernel's."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/ProgramInARun"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/kernel/findings:
    get:
      summary: The findings against a kernel
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}, description: "The kernel's."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/FindingInARun"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/search:
    get:
      summary: Tests, kernels and messages of the latest builds, or revisions
      parameters:
        - {name: search, in: query, required: true, schema: {type: string}, description: "Words that must all occur."}
        - {name: among, in: query, schema: {enum: [tests, kernels, messages, revisions], default: tests}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/SearchHit"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/alert-entries:
    get:
      summary: Alerts by cause, open ones first
      parameters:
        - {$ref: "#/components/parameters/suite"}
        - {$ref: "#/components/parameters/device"}
        - {name: state, in: query, explode: false, schema: {type: array, items: {$ref: "#/components/schemas/AlertState"}, default: [open, acknowledged, muted]}}
        - {name: kind, in: query, explode: false, schema: {type: array, items: {$ref: "#/components/schemas/AlertKind"}}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/AlertEntry"}}
                  total: {type: integer}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/delivery-faults:
    get:
      summary: The receivers that took nothing at their last try
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/DeliveryFault"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/entry:
    parameters: [{$ref: "#/components/parameters/alertId"}]
    get:
      summary: An alert with all others of its cause
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AlertEntry"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/history:
    parameters: [{$ref: "#/components/parameters/alertIds"}]
    get:
      summary: What people did and said about alerts, the latest first
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/AlertAct"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/note:
    parameters: [{$ref: "#/components/parameters/alertIds"}]
    post:
      summary: Add a note, an owner or a bug, and leave the state alone
      parameters:
        - {$ref: "#/components/parameters/note"}
        - {name: owner, in: query, schema: {type: string, maxLength: 100}, description: An empty one takes it away.}
        - {name: bug, in: query, schema: {type: string}, description: An http or https link. An empty one takes it away.}
      responses:
        "200": {$ref: "#/components/responses/Alert"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts:
    get:
      summary: Alerts, open ones first
      parameters:
        - {$ref: "#/components/parameters/suite"}
        - {$ref: "#/components/parameters/device"}
        - {name: state, in: query, explode: false, schema: {type: array, items: {$ref: "#/components/schemas/AlertState"}, default: [open, acknowledged, muted]}}
        - {name: kind, in: query, explode: false, schema: {type: array, items: {$ref: "#/components/schemas/AlertKind"}}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Alert"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}:
    parameters: [{$ref: "#/components/parameters/alertId"}]
    get:
      summary: One alert
      responses:
        "200": {$ref: "#/components/responses/Alert"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/tests:
    parameters: [{$ref: "#/components/parameters/alertId"}]
    get:
      summary: All tests of an alert
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/AffectedTestInARun"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/findings:
    parameters: [{$ref: "#/components/parameters/alertId"}]
    get:
      summary: A finding for each of an alert's tests that was explained
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/KernelFinding"}}
                  next_offset: {$ref: "#/components/schemas/NextOffset"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/ack:
    parameters: [{$ref: "#/components/parameters/alertIds"}]
    post:
      summary: Acknowledge an alert until it resolves
      parameters:
        - {$ref: "#/components/parameters/note"}
      responses:
        "200": {$ref: "#/components/responses/Alert"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/mute:
    parameters: [{$ref: "#/components/parameters/alertIds"}]
    post:
      summary: Mute an alert
      parameters:
        - {$ref: "#/components/parameters/note"}
        - {name: until, in: query, schema: {type: string, format: date-time}, description: By default for good.}
      responses:
        "200": {$ref: "#/components/responses/Alert"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/{id}/clear:
    parameters: [{$ref: "#/components/parameters/alertIds"}]
    post:
      summary: Take back an acknowledgement or a mute
      parameters:
        - {$ref: "#/components/parameters/note"}
      responses:
        "200": {$ref: "#/components/responses/Alert"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/relay/runs/{id}/events:
    parameters: [{$ref: "#/components/parameters/runId"}]
    post:
      summary: Pass a run's events on to Kafka, as `--server` does
      parameters: [{$ref: "#/components/parameters/writerSchema"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: array, items: {type: string, contentEncoding: base64}, description: Events in Avro's single-object encoding.}
      responses:
        "200":
          description: Kafka has them.
          content: {application/json: {schema: {type: object, properties: {events: {type: integer}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/relay/runs/{id}/receipt:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: Whether a run is judged and archived
      parameters:
        - {name: last_seq, in: query, required: true, schema: {type: integer}}
        - name: waited_ms
          in: query
          description: How long ago the run's last event was taken. It asks whether the run is lost.
          schema: {type: integer}
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema:
                type: object
                properties:
                  regressions: {type: integer}
                  findings: {type: array, items: {type: string}}
                  new_skips: {type: integer}
                  excused: {type: integer}
                  fallback: {$ref: "#/components/schemas/Fallbacks"}
                  marks: {$ref: "#/components/schemas/MarkedFailures"}
                  notes: {type: array, items: {type: string}}
                  base: {$ref: "#/components/schemas/CitedRun"}
        "202":
          description: Not yet.
          content:
            application/json:
              schema:
                type: object
                properties:
                  lost:
                    type: boolean
                    description: With waited_ms. True if the pipeline has passed the run, which must be sent again.
        default: {$ref: "#/components/responses/Error"}
  /api/v1/relay/runs/{id}/marks:
    parameters: [{$ref: "#/components/parameters/runId"}]
    get:
      summary: All marks of a judged run, by name, up to 20,000 at a time
      parameters: [{name: offset, in: query, schema: {type: integer, default: 0}}]
      responses:
        "200":
          description: The marks after the offset. There are none past the last.
          content:
            application/json:
              schema:
                type: object
                properties:
                  marks: {$ref: "#/components/schemas/MarkedFailures"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/relay/reruns:
    post:
      summary: What an open run should execute again to settle its gate; stores nothing
      parameters: [{$ref: "#/components/parameters/writerSchema"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items: {type: string, contentEncoding: base64}
              description: The parts of the summary that the run would have if it completed now, in Avro's single-object encoding. At most 36 MiB.
      responses:
        "200":
          description: Further executions, by test.
          content:
            application/json:
              schema:
                type: object
                properties:
                  flakes: {type: object, additionalProperties: {type: integer}, description: The most to try; the first pass ends them.}
                  timings: {type: object, additionalProperties: {type: integer}, description: How many to time.}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/relay/topic:
    get:
      summary: The id of the events topic; when it changes, an executor sends its spools again
      responses:
        "200":
          description: The id.
          content:
            application/json:
              schema: {type: object, properties: {id: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/relay/fingerprints/{fingerprint}:
    parameters: [{name: fingerprint, in: path, required: true, schema: {type: string}}]
    get:
      summary: The run that a file was already ingested as
      responses:
        "200":
          description: Its id and outcome, or a null id.
          content:
            application/json:
              schema: {type: object, properties: {run_id: {type: [string, "null"]}, outcome: {$ref: "#/components/schemas/Outcome"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/relay/questions/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      summary: Answer a command's question whole, as for `report --server`
      description: |
        For clpulse's own commands; other programs should use the routes above. A name that the server does not know is
        a 404, arguments that it cannot read are a 422, and what the archive refuses is a 400.
      parameters:
        - {name: with, in: query, required: true, schema: {type: string}, description: The arguments as a JSON object.}
      responses:
        "200": {description: "The answer's parts, one JSON value after another.", content: {application/gzip: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/relay/alert-decisions:
    post:
      summary: Acknowledge, mute or clear several alerts, as `alerts --server` does
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [alert_ids, kind]
              properties:
                alert_ids: {type: array, items: {type: string}}
                kind: {enum: [ACK, MUTE, CLEAR]}
                until: {type: [string, "null"], format: date-time}
                note: {type: [string, "null"]}
      responses:
        "204": {description: It is stored. One wrong id changes no alert.}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed if the server has tokens. GET takes either token; all else takes the write token.
  parameters:
    writerSchema:
      name: clpulse-schema
      in: header
      schema: {type: string, contentEncoding: base64}
      description: The records' Avro schema, as JSON in gzip. A server of an earlier release needs it.
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    search: {name: search, in: query, schema: {type: string}, description: Words that must all occur in any letter case.}
    suite: {name: suite, in: query, schema: {type: string}}
    device: {name: device, in: query, schema: {type: string}}
    runId: {name: id, in: path, required: true, schema: {type: string}, description: A run's id.}
    status: {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
    level: {name: level, in: query, schema: {enum: [test, subtest]}}
    test: {name: test, in: query, schema: {type: string}}
    subtest: {name: subtest, in: query, schema: {type: string}}
    iteration: {name: iteration, in: query, schema: {type: integer}}
    requiredTest: {name: test, in: query, required: true, schema: {type: string}}
    alertId: {name: id, in: path, required: true, schema: {type: string}, description: An alert's id.}
    alertIds: {name: id, in: path, required: true, schema: {type: string}, description: "Ids of alerts, with commas between them. An action answers with the first."}
    build: {name: of, in: query, required: true, schema: {type: string}, description: "A side as in `clpulse diff`. A run stands for its revision, else its position, else its job."}
    note: {name: note, in: query, schema: {type: string, maxLength: 1000}}
    types:
      name: types
      in: query
      explode: false
      description: By default all. A gap is always sent.
      schema: {type: array, items: {enum: [started, progress, verdict, notice, finished, run, alert, judged, gap]}}
    lastEventId: {name: Last-Event-ID, in: header, schema: {type: string}, description: Resume after this event.}
  responses:
    Amended:
      description: The change is stored, and its lanes are judged again.
      content:
        application/json:
          schema:
            type: object
            properties:
              amendment: {type: integer, description: Its number in the amendments view.}
              run_ids: {type: array, items: {type: string}, description: The runs that changed.}
              lanes: {type: array, items: {type: object, properties: {suite: {type: string}, device: {type: string}}}}
    Error:
      description: The cause and the remedy, in one line.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
              run_id: {type: string}
              runs: {$ref: "#/components/schemas/UploadedRuns"}
              passed_over: {$ref: "#/components/schemas/PassedOver"}
    Events:
      description: Server-sent events, each with one line of JSON as its data.
      content: {text/event-stream: {}}
    Alert:
      description: The alert as it now stands.
      content: {application/json: {schema: {$ref: "#/components/schemas/Alert"}}}
    Session:
      description: The caller's access.
      content:
        application/json:
          schema: {type: object, properties: {access: {enum: [none, read, write]}, token_required: {type: boolean}}}

  schemas:
    CitedRun:
      type: [object, "null"]
      properties: {run_id: {type: string}, position: {type: [integer, "null"]}, revision: {type: [string, "null"]}}
    UploadedRuns:
      type: array
      description: What an upload's answer says of all its runs, for each of them.
      items:
        type: object
        required: [run_id, source, format, outcome, test_counts]
        properties:
          run_id: {type: string}
          source: {type: string}
          format: {type: string}
          outcome: {$ref: "#/components/schemas/Outcome"}
          test_counts: {$ref: "#/components/schemas/Counts"}
          regressions: {type: integer}
          findings: {type: array, items: {type: string}}
          new_skips: {type: integer}
          excused: {type: integer}
          fallback: {$ref: "#/components/schemas/Fallbacks"}
          marks: {$ref: "#/components/schemas/MarkedFailures"}
          notes: {type: array, items: {type: string}}
          base: {$ref: "#/components/schemas/CitedRun"}
    PassedOver:
      type: array
      description: The members of a zip or tar that made no run.
      items: {type: object, properties: {name: {type: string}, reason: {type: string}}}
    Fallbacks:
      type: [object, "null"]
      description: The tests that pass without kernels that they always launched. Null in a judgement of an earlier release.
      properties:
        tests: {type: integer, description: Those that are new.}
        known: {type: integer, description: Those that did so in an earlier build too.}
        lines: {type: array, items: {type: string}, description: One for each of the first new ones.}
        unchecked: {type: [string, "null"], description: Why the run could not be checked.}
        in_doubt: {type: boolean, description: That reason may itself hide a fallback.}
    MarkedFailures:
      type: [array, "null"]
      description: In a judgement, the first 100 failures that are new, then the first 100 that are excused. Null for a run that 0.1.0 judged.
      items:
        type: object
        properties:
          test: {type: string}
          subtest: {type: [string, "null"]}
          status: {$ref: "#/components/schemas/Status"}
          mark: {enum: [new, known, flaky]}
          reason: {type: string}
          explanation: {type: string}
          since: {$ref: "#/components/schemas/CitedRun"}
    NextOffset: {type: [integer, "null"], description: The offset of the next page; null on the last.}
    Outcome: {enum: [running, passed, failed, incomplete]}
    Ending: {enum: [completed, truncated, interrupted, lost, null], description: Null while the run is open.}
    Status: {enum: [pass, warn, expected_fail, fail, crash, timeout, unexpected_pass, incomplete, not_run, skip, disabled]}
    Mark: {enum: [new, known, flaky]}
    TestClass: {enum: [stable, flaky, broken, fixed]}
    ChangeKind: {enum: [new_failure, new_flake, fixed, missing, newly_skipped, slower, faster, changed, added, uncertain_time]}
    AlertKind: {enum: [new_failure, new_flake, slowdown, device_slowdown, missing_tests, run_lost, unplaced_run, fallback]}
    AlertState: {enum: [open, acknowledged, muted, resolved]}
    Counts: {type: object, additionalProperties: {type: integer}, description: Verdicts by status.}
    Run:
      type: object
      properties:
        run_id: {type: string}
        version: {type: integer, description: "A higher version replaces a lower one."}
        source: {type: [string, "null"]}
        harness: {type: [string, "null"]}
        job: {type: [string, "null"]}
        suite: {type: string}
        suite_version: {type: [string, "null"]}
        host: {type: [string, "null"]}
        device: {type: string}
        platform: {type: [string, "null"]}
        driver_version: {type: [string, "null"]}
        revision: {type: [string, "null"]}
        position: {type: [integer, "null"]}
        branch: {type: [string, "null"]}
        started_at: {type: [string, "null"], format: date-time}
        selection: {type: [string, "null"], description: "The filter or shard that narrowed the suite."}
        base: {type: [string, "null"], description: "For a proposed change, its base as it was named."}
        arguments: {type: [string, "null"], description: "Those that make its tests other tests; null if not recorded."}
        on_main: {type: [boolean, "null"], description: "Its branch is a main one; null where the default names decide."}
        seed: {type: [integer, "null"]}
        planned_tests: {type: [integer, "null"]}
        properties: {type: [object, "null"], additionalProperties: {type: string}}
        outcome: {$ref: "#/components/schemas/Outcome"}
        ending: {$ref: "#/components/schemas/Ending"}
        last_seq: {type: integer}
        last_event_at: {type: string, format: date-time}
        test_counts: {$ref: "#/components/schemas/Counts"}
        subtest_counts: {$ref: "#/components/schemas/Counts"}
        flaky_tests: {type: integer}
        lenient_passes: {type: integer}
        launches: {type: integer}
        notices: {type: array, items: {$ref: "#/components/schemas/Notice"}}
        totals: {oneOf: [{$ref: "#/components/schemas/Totals"}, {type: "null"}]}
        settled: {type: boolean, description: "The run has ended, and the archive has all of it and its judgement."}
    Notice:
      type: object
      description: Something to know that is no verdict.
      properties:
        severity: {type: string}
        message: {type: string}
        test: {type: [string, "null"]}
        location: {type: [string, "null"]}
    Totals:
      type: object
      description: The harness's own totals.
      properties:
        tests: {type: [integer, "null"]}
        passed: {type: [integer, "null"]}
        failed: {type: [integer, "null"]}
        skipped: {type: [integer, "null"]}
    ListedRun:
      type: object
      properties:
        run_id: {type: string}
        source: {type: [string, "null"]}
        job: {type: [string, "null"]}
        suite: {type: string}
        host: {type: [string, "null"]}
        device: {type: string}
        driver_version: {type: [string, "null"]}
        revision: {type: [string, "null"]}
        position: {type: [integer, "null"]}
        branch: {type: [string, "null"]}
        selection: {type: [string, "null"]}
        started_at: {type: [string, "null"], format: date-time}
        last_event_at: {type: string, format: date-time}
        outcome: {$ref: "#/components/schemas/Outcome"}
        ending: {$ref: "#/components/schemas/Ending"}
        planned_tests: {type: [integer, "null"]}
        test_counts: {$ref: "#/components/schemas/Counts"}
        flaky_tests: {type: integer}
        base: {type: [string, "null"]}
        launches: {type: [integer, "null"], description: "Null when they were not traced."}
    RunFacts:
      type: object
      description: What places a run among others.
      properties:
        run_id: {type: string}
        suite: {type: string}
        device: {type: string}
        source: {type: [string, "null"]}
        job: {type: [string, "null"]}
        revision: {type: [string, "null"]}
        position: {type: [integer, "null"]}
        branch: {type: [string, "null"]}
        driver_version: {type: [string, "null"]}
        suite_version: {type: [string, "null"]}
        started_at: {type: string, format: date-time}
        outcome: {$ref: "#/components/schemas/Outcome"}
        ending: {$ref: "#/components/schemas/Ending"}
        verdicts: {type: integer}
    RunLabel:
      type: object
      properties:
        run_id: {type: string}
        position: {type: [integer, "null"]}
        revision: {type: [string, "null"]}
    Lane:
      type: object
      properties:
        suite: {type: string}
        device: {type: string}
        outcome: {$ref: "#/components/schemas/Outcome", description: "The worst among the runs of its latest build that no rerun has replaced."}
        unplaced_alert_id: {type: [string, "null"], description: "An unresolved unplaced_run alert, which keeps the lane from passing."}
        run_id: {type: string, description: "The run with that outcome."}
        runs: {type: array, items: {$ref: "#/components/schemas/LaneRun"}, description: "The last ten, newest first; of the main branch if it has any."}
    LaneRun:
      type: object
      properties:
        run_id: {type: string}
        revision: {type: [string, "null"]}
        position: {type: [integer, "null"]}
        outcome: {$ref: "#/components/schemas/Outcome"}
    Job:
      type: object
      properties:
        job: {type: string}
        outcome: {$ref: "#/components/schemas/Outcome", description: "The worst of its runs'."}
        run_count: {type: integer}
        running: {type: integer}
        started_at: {type: [string, "null"], format: date-time}
        test_counts: {$ref: "#/components/schemas/Counts"}
        runs: {type: array, items: {$ref: "#/components/schemas/JobRun"}, description: "The first 40, worst first."}
    JobRun:
      type: object
      properties:
        run_id: {type: string}
        suite: {type: string}
        device: {type: string}
        selection: {type: [string, "null"]}
        outcome: {$ref: "#/components/schemas/Outcome"}
    FailureGroup:
      type: object
      description: Failures that share a status, a normalised message and a location.
      properties:
        id: {type: string, description: "The same for the same cause in any run."}
        status: {$ref: "#/components/schemas/Status"}
        message: {type: [string, "null"]}
        location: {type: [string, "null"]}
        mark: {$ref: "#/components/schemas/Mark"}
        failures: {type: integer}
        test_count: {type: integer}
        tests: {type: array, items: {$ref: "#/components/schemas/FailedTest"}}
        failures_compared: {type: integer}
        passes_compared: {type: integer}
        kernels: {type: array, items: {$ref: "#/components/schemas/Kernel"}}
    FailedTest:
      type: object
      properties:
        test: {type: string}
        subtest: {type: [string, "null"]}
        mark: {$ref: "#/components/schemas/Mark"}
        reason: {type: [string, "null"], description: "Why it has that mark; docs/gate.md lists the reasons."}
        explanation: {type: [string, "null"], description: "The reason as a sentence."}
        since: {oneOf: [{$ref: "#/components/schemas/RunFacts"}, {type: "null"}]}
        failures: {type: integer}
        iterations: {type: array, items: {type: integer}}
        rerun: {type: [string, "null"]}
    Kernel:
      type: object
      description: How many of a group's compared executions launched a kernel.
      properties:
        name: {type: string}
        failing: {type: integer}
        passing: {type: integer}
        in_flight: {type: integer}
        errors: {type: array, items: {type: string}}
        sizes: {type: array, items: {$ref: "#/components/schemas/KernelSize"}}
    KernelSize:
      type: object
      properties:
        global_size: {type: [string, "null"]}
        local_size: {type: [string, "null"]}
        failing: {type: integer}
        passing: {type: integer}
    TestSummary:
      type: object
      properties:
        test: {type: string}
        subtest: {type: [string, "null"]}
        status: {$ref: "#/components/schemas/Status", description: "The worst of its executions."}
        executions: {type: integer}
        failures: {type: integer}
        flaky: {type: boolean}
        median_duration_ns: {type: [integer, "null"]}
        duration_ns: {type: [integer, "null"], description: "That or else the median of its other executions."}
        message: {type: [string, "null"], description: "The first 1,000 characters."}
    Verdict:
      type: object
      properties:
        seq: {type: integer}
        time: {type: string, format: date-time}
        test: {type: string}
        subtest: {type: [string, "null"]}
        iteration: {type: integer}
        status: {$ref: "#/components/schemas/Status"}
        duration_ns: {type: [integer, "null"]}
        message: {type: [string, "null"], description: "The first 1,000 characters."}
    Execution:
      type: object
      properties:
        test: {type: string}
        subtest: {type: [string, "null"]}
        iteration: {type: integer}
        status: {$ref: "#/components/schemas/Status"}
        duration_ns: {type: [integer, "null"]}
        message: {type: [string, "null"]}
        location: {type: [string, "null"]}
        output: {type: [string, "null"]}
        parameters: {type: [string, "null"]}
        rerun: {type: [string, "null"]}
        retry: {type: boolean}
        declared_flake: {type: boolean}
        lenient: {type: boolean}
        executions: {type: integer, description: "In this run; so are failures and flaky."}
        failures: {type: integer}
        flaky: {type: boolean}
        subtests: {type: integer, description: "The subtests' verdicts in this iteration."}
    GridRow:
      type: object
      properties:
        test: {type: string}
        executions: {type: integer}
        failures: {type: integer}
        flaky: {type: boolean}
        iterations_per_cell: {type: integer}
        cells: {type: array, items: {$ref: "#/components/schemas/GridCell"}}
    GridCell:
      type: object
      description: The worst of the iterations in one column.
      properties:
        column: {type: integer}
        iteration: {type: integer}
        status: {$ref: "#/components/schemas/Status"}
    PastResult:
      type: object
      properties:
        run_id: {type: string}
        revision: {type: [string, "null"]}
        position: {type: [integer, "null"]}
        branch: {type: [string, "null"]}
        driver_version: {type: [string, "null"]}
        started_at: {type: [string, "null"], format: date-time}
        status: {$ref: "#/components/schemas/Status"}
        executions: {type: integer}
        failures: {type: integer}
        flaky: {type: boolean}
        median_duration_ns: {type: [integer, "null"]}
    Launch:
      type: object
      description: The four stamps count from the earliest on the page.
      properties:
        seq: {type: integer}
        test: {type: [string, "null"]}
        subtest: {type: [string, "null"]}
        iteration: {type: integer}
        command: {type: string}
        kernel: {type: [string, "null"]}
        global_size: {type: [string, "null"]}
        local_size: {type: [string, "null"]}
        size_bytes: {type: [integer, "null"]}
        queued_ns: {type: [integer, "null"]}
        submit_ns: {type: [integer, "null"]}
        start_ns: {type: [integer, "null"]}
        end_ns: {type: [integer, "null"]}
        device_ns: {type: [integer, "null"]}
        error: {type: [integer, "null"]}
        error_name: {type: [string, "null"]}
        warmup: {type: boolean}
        in_flight: {type: boolean}
    Evidence:
      description: A piece of evidence, or null where there is none to have.
      oneOf:
        - {type: "null"}
        - type: object
          properties:
            hash: {type: string}
            state: {enum: [stored, withheld, oversized, damaged, incomplete, pruned]}
            size_bytes: {type: [integer, "null"]}
            why_missing: {type: [string, "null"]}
    KernelFinding:
      type: object
      properties:
        run_id: {type: string}
        test: {type: string}
        kind: {enum: [wrong_output, unstable, crash, hang, build_failure, api_error, none]}
        summary: {type: string}
        kernel: {type: [string, "null"]}
        build_id: {type: [string, "null"]}
        launch_index: {type: [integer, "null"]}
        reference: {type: [string, "null"], description: The device or driver that it was compared with.}
        notes: {type: [string, "null"], description: What could not be captured or replayed.}
        detail: {$ref: "#/components/schemas/Evidence"}
        source: {$ref: "#/components/schemas/Evidence"}
        reproducer: {$ref: "#/components/schemas/Evidence"}
    ProgramBuild:
      type: object
      description: The builds of one program that ended alike.
      properties:
        build_id: {type: string}
        test: {type: [string, "null"], description: One that built it.}
        test_count: {type: integer}
        form: {enum: [source, il, binary]}
        api_call: {type: string}
        error: {type: [integer, "null"]}
        error_name: {type: [string, "null"]}
        in_flight: {type: boolean}
        behind_failure: {type: boolean, description: A test that failed built it or launched a kernel of it.}
        kernels: {type: array, items: {type: string}}
        source: {$ref: "#/components/schemas/Evidence"}
        options: {$ref: "#/components/schemas/Evidence"}
        log: {$ref: "#/components/schemas/Evidence"}
    ApiError:
      type: object
      properties:
        test: {type: [string, "null"]}
        api_call: {type: string}
        error: {type: integer}
        error_name: {type: string}
        count: {type: integer}
    Stack:
      type: object
      properties:
        test: {type: [string, "null"]}
        subtest: {type: [string, "null"]}
        iteration: {type: [integer, "null"]}
        message: {type: [string, "null"]}
        api_call: {type: [string, "null"], description: The OpenCL call in progress.}
        stack: {type: [string, "null"], description: "A frame on each line, innermost first."}
        count: {type: integer, description: How many executions ended just there.}
    Timing:
      type: object
      properties:
        test: {type: [string, "null"]}
        source: {type: string}
        name: {type: string}
        global_size: {type: [string, "null"]}
        local_size: {type: [string, "null"]}
        size_bytes: {type: [integer, "null"]}
        unit: {type: string}
        count: {type: integer}
        samples: {type: integer, description: "The values behind the statistics."}
        median: {type: [number, "null"]}
        p95: {type: [number, "null"]}
        median_queue_ns: {type: [number, "null"]}
        median_submit_ns: {type: [number, "null"]}
    ClassifiedTest:
      type: object
      properties:
        suite: {type: string}
        device: {type: string}
        test: {type: string}
        subtest: {type: [string, "null"]}
        test_class: {$ref: "#/components/schemas/TestClass"}
        since: {$ref: "#/components/schemas/RunFacts"}
        failures: {type: integer}
        executions: {type: integer}
        rate_low: {type: number, description: "With rate_high, the failure rate's 95% interval."}
        rate_high: {type: number}
        runs: {type: integer}
        failed_runs: {type: integer}
        last_failure: {oneOf: [{$ref: "#/components/schemas/LastFailure"}, {type: "null"}]}
    LastFailure:
      type: object
      properties:
        run: {$ref: "#/components/schemas/RunFacts"}
        status: {$ref: "#/components/schemas/Status"}
        iterations: {type: array, items: {type: integer}}
        message: {type: [string, "null"]}
        location: {type: [string, "null"]}
    Trend:
      type: object
      properties:
        id: {type: string}
        suite: {type: string}
        device: {type: string}
        series: {$ref: "#/components/schemas/Series"}
        unit: {type: string}
        points: {type: array, items: {$ref: "#/components/schemas/Point"}, description: "Each run's median, oldest first."}
        steps: {type: array, items: {$ref: "#/components/schemas/Step"}}
    Series:
      type: object
      properties:
        test: {type: [string, "null"]}
        source: {type: string, description: "launch, measurement or duration."}
        name: {type: string}
        global_size: {type: [string, "null"]}
        local_size: {type: [string, "null"]}
        size_bytes: {type: [integer, "null"]}
    Point:
      type: object
      properties:
        run_id: {type: string}
        revision: {type: [string, "null"]}
        position: {type: [integer, "null"]}
        driver_version: {type: [string, "null"]}
        value: {type: number}
    Step:
      type: object
      description: A lasting change, with the typical values on either side.
      properties:
        last_before: {$ref: "#/components/schemas/RunFacts"}
        first_after: {$ref: "#/components/schemas/RunFacts"}
        before: {type: number}
        after: {type: number}
    Change:
      type: object
      description: A change of status, where null is absent, or in the time of a series.
      properties:
        kind: {$ref: "#/components/schemas/ChangeKind"}
        arguments: {type: [string, "null"], description: "Those that the test ran with."}
        suite: {type: string}
        device: {type: string}
        test: {type: [string, "null"]}
        subtest: {type: [string, "null"]}
        before: {type: [string, "null"]}
        after: {type: [string, "null"]}
        message: {type: [string, "null"]}
        series: {type: [string, "null"]}
        before_ns: {type: [number, "null"]}
        after_ns: {type: [number, "null"]}
        before_samples: {type: [integer, "null"], description: The values behind before_ns.}
        after_samples: {type: [integer, "null"], description: The values behind after_ns.}
    Alert:
      type: object
      properties:
        alert_id: {type: string}
        kind: {$ref: "#/components/schemas/AlertKind"}
        state: {$ref: "#/components/schemas/AlertState"}
        suite: {type: string}
        device: {type: string}
        title: {type: string}
        detail: {type: [string, "null"]}
        last_good: {oneOf: [{$ref: "#/components/schemas/RunLabel"}, {type: "null"}]}
        first_bad: {$ref: "#/components/schemas/RunLabel"}
        raised: {$ref: "#/components/schemas/RunLabel"}
        raised_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        changes: {type: array, items: {type: string}, description: "What else differs between the last good and the first bad run."}
        test_count: {type: integer}
        tests: {type: array, items: {$ref: "#/components/schemas/AffectedTest"}, description: "The first 20."}
        muted_until: {type: [string, "null"], format: date-time}
        note: {type: [string, "null"]}
        owner: {type: [string, "null"]}
        bug: {type: [string, "null"]}
        standing_count: {type: integer, description: "Its tests that have neither recovered nor gone."}
        resolved_by: {type: [string, "null"], description: "The id of the run that resolved it."}
    AffectedTest:
      type: object
      properties:
        test: {type: [string, "null"]}
        subtest: {type: [string, "null"]}
        series: {type: [string, "null"]}
        before: {type: [number, "null"]}
        after: {type: [number, "null"]}
        recovered: {type: boolean}
        gone: {type: boolean, description: "It has left the suite without recovering."}
        kernel: {type: [string, "null"], description: "The kernel of its finding. In a fallback, those that it no longer launches."}
        finding: {type: [string, "null"], description: "What explaining its failure found, such as wrong_output."}
    AffectedTestInARun:
      type: object
      properties:
        test: {type: [string, "null"]}
        subtest: {type: [string, "null"]}
        series: {type: [string, "null"]}
        before: {type: [number, "null"]}
        after: {type: [number, "null"]}
        recovered: {type: boolean}
        gone: {type: boolean, description: "It has left the suite without recovering."}
        kernel: {type: [string, "null"], description: "The kernel of its finding. In a fallback, those that it no longer launches."}
        finding: {type: [string, "null"], description: "What explaining its failure found, such as wrong_output."}
        run_id: {type: string, description: "The run that added it to the alert."}
    LaneName:
      type: object
      properties:
        suite: {type: string}
        device: {type: string}
    OpenTest:
      type: object
      properties:
        test: {type: string}
        iteration: {type: integer}
        started_at: {type: string, format: date-time}
        kernel: {type: [string, "null"], description: "Of its last launch."}
        in_flight: {type: boolean}
    DistinctTests:
      type: object
      properties:
        total: {type: integer}
        by_status: {$ref: "#/components/schemas/Counts"}
    BuildState:
      type: object
      properties:
        anchor: {$ref: "#/components/schemas/RunFacts", description: "A run whose labels name the build."}
        by_job: {type: boolean}
        change: {type: boolean}
        outcome: {$ref: "#/components/schemas/Outcome", description: "Never passed while something is awaited."}
        gate: {enum: [failed, waiting, passed], description: "What a gate on regressions says of all its runs."}
        runs: {type: array, items: {$ref: "#/components/schemas/BuildPart"}}
        awaited: {type: array, items: {$ref: "#/components/schemas/AwaitedPart"}}
        others: {type: array, items: {$ref: "#/components/schemas/RunFacts"}, description: "A run of each other build with this label."}
    BuildPart:
      type: object
      properties:
        run: {$ref: "#/components/schemas/ListedRun"}
        replaced: {type: boolean, description: "A rerun stands for it."}
        problems: {type: array, items: {type: string}, description: "What keeps it from passing outside its tests."}
        judgement: {oneOf: [{$ref: "#/components/schemas/PartJudgement"}, {type: "null"}]}
    PartJudgement:
      type: object
      properties:
        regressions: {type: integer}
        excused: {type: integer}
        new_skips: {type: integer}
        fallbacks: {type: integer}
        findings: {type: array, items: {$ref: "#/components/schemas/NewFinding"}, description: "What is new beside failures."}
        notes: {type: array, items: {type: string}}
        base: {oneOf: [{$ref: "#/components/schemas/RunLabel"}, {type: "null"}]}
    NewFinding:
      type: object
      properties:
        kind: {type: string}
        title: {type: string}
        alert_id: {type: [string, "null"]}
    AwaitedPart:
      type: object
      properties:
        suite: {type: string}
        device: {type: string}
        part: {type: [string, "null"], description: "Null for the whole lane."}
    SharedCause:
      type: object
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        message: {type: [string, "null"]}
        location: {type: [string, "null"]}
        mark: {enum: [new, known, flaky, null], description: "Null if none is new and some have no mark."}
        test_count: {type: integer}
        runs: {type: array, items: {$ref: "#/components/schemas/CauseInARun"}}
        tests: {type: array, items: {$ref: "#/components/schemas/CauseMember"}, description: "The first five."}
        alerts: {type: array, items: {$ref: "#/components/schemas/AlertHandling"}}
    CauseInARun:
      type: object
      properties:
        run_id: {type: string}
        mark: {enum: [new, known, flaky, null]}
        tests: {type: integer}
    CauseMember:
      type: object
      properties:
        test: {type: string}
        subtest: {type: [string, "null"]}
        failures: {type: array, items: {$ref: "#/components/schemas/CauseOccurrence"}}
    CauseOccurrence:
      type: object
      properties:
        run_id: {type: string}
        iteration: {type: integer}
        mark: {enum: [new, known, flaky, null]}
        explanation: {type: [string, "null"]}
        since: {oneOf: [{$ref: "#/components/schemas/RunLabel"}, {type: "null"}]}
    AlertHandling:
      type: object
      properties:
        alert_id: {type: string}
        state: {$ref: "#/components/schemas/AlertState"}
        owner: {type: [string, "null"]}
        bug: {type: [string, "null"]}
    TestSquare:
      type: object
      properties:
        build: {type: integer, description: "A place in builds from 0."}
        device: {type: string}
        run_id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        flaky: {type: boolean}
        executions: {type: integer}
        failures: {type: integer}
        mark: {enum: [new, known, flaky, null]}
        explanation: {type: [string, "null"]}
        cause: {type: [string, "null"], description: "An id among causes."}
    CauseSample:
      type: object
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        message: {type: [string, "null"]}
        location: {type: [string, "null"]}
    SeriesAcrossDevices:
      type: object
      properties:
        series: {$ref: "#/components/schemas/Series"}
        unit: {type: string}
        devices: {type: array, items: {$ref: "#/components/schemas/SeriesOnDevice"}}
    SeriesOnDevice:
      type: object
      properties:
        device: {type: string}
        points: {type: array, items: {$ref: "#/components/schemas/BuildMedian"}}
        steps: {type: array, items: {$ref: "#/components/schemas/Step"}}
    BuildMedian:
      type: object
      properties:
        build: {type: integer}
        run_id: {type: string}
        value: {type: number}
    KernelUse:
      type: object
      properties:
        suite: {type: string}
        test: {type: [string, "null"]}
        devices: {type: integer}
        count: {type: integer, description: "Its launches in one run."}
        slowest_ns: {type: [number, "null"]}
        run_id: {type: string}
    ProgramInARun:
      type: object
      properties:
        run: {$ref: "#/components/schemas/RunFacts"}
        item: {$ref: "#/components/schemas/ProgramBuild"}
    FindingInARun:
      type: object
      properties:
        run: {$ref: "#/components/schemas/RunFacts"}
        item: {$ref: "#/components/schemas/KernelFinding"}
    SearchHit:
      type: object
      properties:
        name: {type: string, description: "Of the kernel or revision or test."}
        subtest: {type: [string, "null"]}
        message: {type: [string, "null"]}
        run_id: {type: string, description: "The latest run with it."}
    AlertEntry:
      type: object
      properties:
        id: {type: string, description: "That of its oldest alert."}
        alerts: {type: array, items: {$ref: "#/components/schemas/Alert"}, description: "Each with its first test."}
        resolvers: {type: array, items: {$ref: "#/components/schemas/RunFacts"}}
    AlertAct:
      type: object
      properties:
        time: {type: string, format: date-time}
        action: {enum: [ack, mute, clear, note]}
        until: {type: [string, "null"], format: date-time}
        note: {type: [string, "null"]}
        owner: {type: [string, "null"]}
        bug: {type: [string, "null"]}
        alert_count: {type: integer}
    DeliveryFault:
      type: object
      properties:
        receiver: {type: string}
        since: {type: string, format: date-time}
        tried_at: {type: string, format: date-time}
        pending: {type: integer}
        reason: {type: string}
