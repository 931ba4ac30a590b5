<?xml version='1.0' encoding='utf-8'?>
<testsuites><testsuite name="piglit" tests="5">
<testcase name="clcreatebuffer" classname="piglit.api_" time="0.5" status="warn"/>
<testcase name="abs-1_0_generated" classname="piglit.program.execute.builtin" time="0.25" status="pass"><system-out>/p/bin/cl-program-tester /p/generated_tests/cl/builtin/int/abs-1.0.generated.cl
</system-out></testcase>
<testcase name="known" classname="piglit.custom" time="0.1" status="fail"><skipped message="expected failure"/></testcase>
<testcase name="hang" classname="piglit.custom" time="60.0" status="timeout"><error type="timeout"/></testcase>
<testsuite name="piglit.program.execute.calls" time="0.3" tests="1">
<testcase name="first" classname="piglit.program.execute.calls" status="pass"/>
<system-out>cl-program-tester calls.cl
## Test: calls (program-tester.c) ##
</system-out></testsuite>
</testsuite></testsuites>
