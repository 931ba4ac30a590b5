package io.clpulse.iceberg;

import java.time.LocalDate;

/**
 * Days whose runs or alerts share a file: a past month, this month until yesterday, or today and later. So what changes
 * from round to round lies in a small one.
 *
 * @param first in days since 1970, as is the last
 */
record DayRange(long first, long last) {
    static DayRange of(long epochDay, LocalDate today) {
        if (epochDay >= today.toEpochDay()) {
            return new DayRange(today.toEpochDay(), Integer.MAX_VALUE);
        }
        LocalDate month = LocalDate.ofEpochDay(epochDay).withDayOfMonth(1);
        return new DayRange(month.toEpochDay(), Math.min(month.plusMonths(1).toEpochDay(), today.toEpochDay()) - 1);
    }

    String name() {
        return LocalDate.ofEpochDay(first).toString();
    }
}
