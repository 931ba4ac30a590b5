/* The program's own buffers for its standard output, whose content dies with it. */
#ifndef CLPULSE_STREAMS_H
#define CLPULSE_STREAMS_H

/* Makes C's and C++'s streams write each line at once, unless the program has chosen a stricter way. */
void streams_buffer_lines(void);

#endif
