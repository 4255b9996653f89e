/**
 * CKKS and BGV over Microsoft SEAL. With this module on the class path, a policy can name them as
 * schemes. {@link io.blindsum.seal.LatticeScheme} computes with them directly.
 */
@NullMarked
package io.blindsum.seal;

import org.jspecify.annotations.NullMarked;
