<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="Solver" tests="4" failures="0" errors="1" skipped="1" hostname="rig-2" timestamp="2025-03-04T05:06:07">
  <testcase name="converges" classname="Solver" time="1,203.5"/>
  <testcase name="resumes" classname="Solver" time="0.2"><flakyFailure message="timed out"/></testcase>
  <testcase name="usesHalves" classname="Solver"><skipped message="no fp16"/></testcase>
  <testcase name="scales" classname="Solver" time="0.1" file="solver.py" line="9">
    <error message="device lost">trace</error>
    <rerunError message="device lost"/>
  </testcase>
</testsuite>
