package io.clpulse.ingest.junit;

/** What one harness means by the elements of a JUnit report. */
public interface Dialect {
    /** A testsuites or testsuite element begins; only its attributes are known. */
    void openSuite(Element suite);

    void testCase(Element test);

    /** It ends; it now has its children, but for test cases and suites. */
    void closeSuite(Element suite);
}
