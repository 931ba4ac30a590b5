/** Where an archive's bytes lie: a folder or a bucket, behind one interface. */
@NullMarked
package io.clpulse.storage.store;

import org.jspecify.annotations.NullMarked;
