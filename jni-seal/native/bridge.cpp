// The native methods of io.blindsum.seal.internal.SealNative. Arrays are copied in and out, and no
// C++ exception passes into the JVM. The Java side keeps a handle alive for the length of a call.
#include <memory>

#include "engine.h"
#include "jni_support.h"

#define NATIVE(result, name) \
  extern "C" JNIEXPORT result JNICALL Java_io_blindsum_seal_internal_SealNative_##name

using blindsum::Engine;
using namespace blindsum::jni;

static Engine& engine(jlong handle) { return from_handle<Engine>(handle); }

static void copy_out(JNIEnv* env, const seal::Ciphertext& ciphertext, jlongArray result) {
  jsize size = ciphertext.dyn_array().size();
  if (length(env, result) != size) throw std::invalid_argument("the result has the wrong length");
  env->SetLongArrayRegion(result, 0, size, reinterpret_cast<const jlong*>(ciphertext.data()));
}

NATIVE(jlong, create)(JNIEnv* env, jclass, jint scheme, jint degree, jlongArray primes,
                      jlong plain_modulus, jbyteArray secret_key, jlongArray public_key) {
  return guarded(env, [&] {
    auto created = std::make_unique<Engine>(static_cast<seal::scheme_type>(scheme), degree,
                                            read(env, primes), plain_modulus);
    if (secret_key != nullptr) {
      created->set_secret_key(Secret(env, secret_key).bytes);
    } else {
      created->set_public_key(read(env, public_key));
    }
    return reinterpret_cast<jlong>(created.release());
  });
}

NATIVE(void, destroy)(JNIEnv*, jclass, jlong handle) { delete reinterpret_cast<Engine*>(handle); }

NATIVE(jlongArray, publicKey)(JNIEnv* env, jclass, jlong handle) {
  return guarded(env, [&] { return write(env, engine(handle).public_key()); });
}

NATIVE(void, encryptZero)(JNIEnv* env, jclass, jlong handle, jbyteArray randomness,
                          jlongArray result) {
  guarded(env, [&] {
    seal::Ciphertext zero = randomness == nullptr
                                ? engine(handle).encrypt_zero_with_seal()
                                : engine(handle).encrypt_zero(Secret(env, randomness).bytes);
    copy_out(env, zero, result);
  });
}

NATIVE(jlong, encryptBaseline)(JNIEnv* env, jclass, jlong handle, jlongArray result) {
  return guarded(env, [&] {
    seal::Ciphertext one;
    const jlong nanoseconds = engine(handle).encrypt_baseline(one).count();
    copy_out(env, one, result);
    return nanoseconds;
  });
}

NATIVE(jdoubleArray, decrypt)(JNIEnv* env, jclass, jlong handle, jlongArray ciphertext,
                              jdouble scale) {
  return guarded(env,
                 [&] { return write(env, engine(handle).decrypt(read(env, ciphertext), scale)); });
}

NATIVE(jlongArray, multiply)(JNIEnv* env, jclass, jlong handle, jlongArray left, jlongArray right) {
  return guarded(
      env, [&] { return write(env, engine(handle).multiply(read(env, left), read(env, right))); });
}

NATIVE(jlongArray, encodeSlots)(JNIEnv* env, jclass, jlong handle, jdoubleArray values,
                                jdouble scale) {
  return guarded(env,
                 [&] { return write(env, engine(handle).encode_slots(read(env, values), scale)); });
}

NATIVE(jdoubleArray, decryptSlots)(JNIEnv* env, jclass, jlong handle, jlongArray ciphertext,
                                   jdouble scale) {
  return guarded(
      env, [&] { return write(env, engine(handle).decrypt_slots(read(env, ciphertext), scale)); });
}
