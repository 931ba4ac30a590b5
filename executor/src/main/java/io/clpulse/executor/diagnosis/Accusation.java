package io.clpulse.executor.diagnosis;

/** A finding other than none, before the notes of the whole investigation are added. */
record Accusation(Diagnosis.Kind kind, Diagnosis.Culprit culprit, String summary, String detail) {}
