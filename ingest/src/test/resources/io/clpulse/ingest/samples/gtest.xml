<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="1" disabled="1" timestamp="2025-03-04T05:06:07" name="AllTests" cv_module_name="imgproc" cv_version="4.9.0" cv_ocl_current_deviceName="Acme A1" cv_ocl_current_driverVersion="31.4">
  <testsuite name="Blur" tests="4">
    <testcase name="Box" classname="Blur" status="run" result="completed" time="0.04">
      <properties>
        <property name="frequency" value="1000000"/>
        <property name="median" value="1250"/>
      </properties>
    </testcase>
    <testcase name="Wide" classname="Blur" status="run" time="0." custom_status="skipped"/>
    <testcase name="DISABLED_Old" classname="Blur" status="notrun" result="suppressed" time="0"/>
    <testcase name="Gauss/1" classname="Blur" value_param="(3, 5)" status="run" result="completed" time="0.007">
      <failure message="blur.cc:33&#x0A;the images differ" type=""><![CDATA[blur.cc:33
the images differ]]></failure>
    </testcase>
  </testsuite>
</testsuites>
