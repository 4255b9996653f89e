/** What a run leaves behind: its figures as CSV, the plots and the HTML report. */
@NullMarked
package io.blindsum.bench.results;

import org.jspecify.annotations.NullMarked;
