-- The judgement of each run's latest version.
select
    run_id, regressions, coalesce(excused, 0) as excused, coalesce(new_skips, 0) as new_skips,
    coalesce(fallback_tests, 0) as fallback_tests, notes, base_run_id, base_position, base_revision,
    list_filter(findings, lambda finding: finding.kind not in ('new_failure', 'new_flake', 'speedup')) as findings
from judgements semi join (select run_id, version as run_version from latest_versions) using (run_id, run_version)
