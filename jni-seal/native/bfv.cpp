// The native methods of io.blindsum.seal.internal.bfv.BfvNative.
//
// Ciphertexts, plaintexts and keys cross as plain arrays of residues, [polynomial][prime][index].
// Their level is their number of primes. Nothing here calls SEAL's `load`: every length and residue
// is checked and then copied into an object that SEAL has sized itself.
#include <seal/seal.h>
#include <seal/util/polyarithsmallmod.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>

#include "jni_support.h"

#define NATIVE(result, name) \
  extern "C" JNIEXPORT result JNICALL Java_io_blindsum_seal_internal_bfv_BfvNative_##name

namespace {

using namespace blindsum::jni;
using blindsum::Words;
using Level = seal::SEALContext::ContextData;

// Stands for the relinearisation key where a rotation's step is expected.
constexpr int kRelinearisation = 0;

std::size_t degree_of(const Level& level) { return level.parms().poly_modulus_degree(); }
std::size_t primes_of(const Level& level) { return level.parms().coeff_modulus().size(); }
std::size_t words_of(const Level& level) { return degree_of(level) * primes_of(level); }

// A context's tables take up to 60 MB and its copies share them, so each parameter set has one.
seal::SEALContext shared_context(jint degree, const Words& primes, std::uint64_t plain_modulus) {
  static std::mutex mutex;
  // Never destroyed, since Java's threads go on while the process exits.
  static auto& contexts = *new std::map<std::tuple<jint, Words, std::uint64_t>, seal::SEALContext>;
  const std::lock_guard lock(mutex);
  const std::tuple key(degree, primes, plain_modulus);
  if (auto known = contexts.find(key); known != contexts.end()) return known->second;

  seal::EncryptionParameters parameters(seal::scheme_type::bfv);
  parameters.set_poly_modulus_degree(degree);
  parameters.set_coeff_modulus(std::vector<seal::Modulus>(primes.begin(), primes.end()));
  parameters.set_plain_modulus(plain_modulus);
  seal::SEALContext context(parameters, true, seal::sec_level_type::tc128);
  if (!context.parameters_set()) throw std::invalid_argument(context.parameter_error_message());
  contexts.emplace(key, context);
  return context;
}

// Thread-safe once it has its keys.
struct Bfv {
  Bfv(jint degree, const Words& primes, std::uint64_t plain_modulus)
      : context(shared_context(degree, primes, plain_modulus)),
        evaluator(context),
        encoder(context) {
    galois_keys.parms_id() = relinearisation_keys.parms_id() = context.key_parms_id();
  }

  const Level& key_level() const { return *context.key_context_data(); }

  const Level& level(std::size_t primes) const {
    for (auto data = context.first_context_data(); data; data = data->next_context_data()) {
      if (primes_of(*data) == primes) return *data;
    }
    throw std::invalid_argument("there is no such level");
  }

  const seal::SecretKey& secret() const {
    if (!secret_key) throw std::logic_error("there is no secret key");
    return *secret_key;
  }

  std::size_t galois_index(int step) const {
    return seal::GaloisKeys::get_index(key_level().galois_tool()->get_elt_from_step(step));
  }

  seal::SEALContext context;
  seal::Evaluator evaluator;
  seal::BatchEncoder encoder;
  std::optional<seal::SecretKey> secret_key;
  seal::GaloisKeys galois_keys;
  seal::RelinKeys relinearisation_keys;
};

// Copies polynomials out of a Java array that must hold exactly that many.
void copy(JNIEnv* env, jlongArray array, std::size_t polynomials, const Level& level,
          std::uint64_t* target) {
  std::size_t size = polynomials * words_of(level);
  if (static_cast<std::size_t>(length(env, array)) != size) {
    throw std::invalid_argument("an operand has the wrong length");
  }
  env->GetLongArrayRegion(array, 0, size, reinterpret_cast<jlong*>(target));
  const std::size_t degree = degree_of(level);
  while (polynomials-- > 0) {
    for (const seal::Modulus& prime : level.parms().coeff_modulus()) {
      // The top bit ends up set if any residue is negative or above the greatest one.
      std::uint64_t greatest = prime.value() - 1, signs = 0;
      for (std::size_t i = 0; i < degree; i++) signs |= target[i] | (greatest - target[i]);
      if (signs >> 63) throw std::invalid_argument("a residue is out of range");
      target += degree;
    }
  }
}

seal::Ciphertext import(JNIEnv* env, const Bfv& bfv, jlongArray array, const Level& level) {
  seal::Ciphertext ciphertext;
  ciphertext.resize(bfv.context, level.parms_id(), 2);
  copy(env, array, 2, level, ciphertext.data());
  return ciphertext;
}

seal::Ciphertext import(JNIEnv* env, const Bfv& bfv, jlongArray array) {
  return import(env, bfv, array, bfv.level(length(env, array) / 2 / degree_of(bfv.key_level())));
}

jlongArray element(JNIEnv* env, jobjectArray arrays, jsize index) {
  if (index >= length(env, arrays)) throw std::invalid_argument("an operand is missing");
  return static_cast<jlongArray>(env->GetObjectArrayElement(arrays, index));
}

seal::Plaintext encode(JNIEnv* env, const Bfv& bfv, jlongArray array) {
  Words slots = read(env, array);
  const std::uint64_t modulus = bfv.key_level().parms().plain_modulus().value();
  for (std::uint64_t& slot : slots) {
    slot += modulus & (0 - (slot >> 63));
    if (slot >= modulus) throw std::invalid_argument("a slot is out of range");
  }
  seal::Plaintext plain;
  bfv.encoder.encode(slots, plain);
  return plain;
}

void set_secret_key(Bfv& bfv, const blindsum::Bytes& coefficients) {
  const Level& level = bfv.key_level();
  if (coefficients.size() != degree_of(level)) {
    throw std::invalid_argument("the secret key has the wrong length");
  }
  seal::SecretKey key;
  key.data().resize(words_of(level));
  std::uint64_t* word = key.data().data();
  for (std::size_t prime = 0; prime < primes_of(level); prime++) {
    for (std::int8_t value : coefficients) {
      if (value < -1 || value > 1) throw std::invalid_argument("the secret key is not ternary");
      *word++ = value < 0 ? level.parms().coeff_modulus()[prime].value() - 1 : value;
    }
    seal::util::ntt_negacyclic_harvey(word - degree_of(level), level.small_ntt_tables()[prime]);
  }
  key.parms_id() = level.parms_id();
  bfv.secret_key = std::move(key);
}

// SEAL throws rather than return a "transparent" ciphertext, such as x - x or 0 * x. Here those are
// zeros that follow from public data alone, so they pass through every operation as zeros.
jlongArray zero(JNIEnv* env, const Level& level) { return write(env, Words(2 * words_of(level))); }

}  // namespace

NATIVE(jlong, create)(JNIEnv* env, jclass, jint degree, jlongArray primes, jlong plain_modulus,
                      jbyteArray secret_key) {
  return guarded(env, [&] {
    auto created = std::make_unique<Bfv>(degree, read(env, primes), plain_modulus);
    if (secret_key != nullptr) set_secret_key(*created, Secret(env, secret_key).bytes);
    return reinterpret_cast<jlong>(created.release());
  });
}

NATIVE(void, destroy)(JNIEnv*, jclass, jlong handle) { delete reinterpret_cast<Bfv*>(handle); }

NATIVE(jlongArray, generateKey)(JNIEnv* env, jclass, jlong handle, jint step) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::KeyGenerator generator(bfv.context, bfv.secret());
    seal::RelinKeys relinearisation;
    seal::GaloisKeys galois;
    if (step == kRelinearisation) {
      generator.create_relin_keys(relinearisation);
    } else {
      generator.create_galois_keys(std::vector<int>{step}, galois);
    }
    Words words;
    for (const seal::PublicKey& part : step == kRelinearisation
                                           ? relinearisation.data(0)
                                           : galois.data(bfv.galois_index(step))) {
      const auto& residues = part.data().dyn_array();
      words.insert(words.end(), residues.cbegin(), residues.cend());
    }
    return write(env, words);
  });
}

NATIVE(void, installKey)(JNIEnv* env, jclass, jlong handle, jint step, jobjectArray parts) {
  guarded(env, [&] {
    Bfv& bfv = from_handle<Bfv>(handle);
    std::vector<seal::PublicKey> key(primes_of(bfv.key_level()) - 1);
    for (std::size_t part = 0; part < key.size(); part++) {
      jlongArray array = element(env, parts, part);
      key[part].data() = import(env, bfv, array, bfv.key_level());
      key[part].data().is_ntt_form() = true;
      env->DeleteLocalRef(array);
    }
    if (step == kRelinearisation) {
      bfv.relinearisation_keys.data() = {std::move(key)};
    } else {
      bfv.galois_keys.data().resize(degree_of(bfv.key_level()));
      bfv.galois_keys.data().at(bfv.galois_index(step)) = std::move(key);
    }
  });
}

NATIVE(jlongArray, encrypt)(JNIEnv* env, jclass, jlong handle, jlongArray slots, jint level) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::Ciphertext result;
    seal::Encryptor(bfv.context, bfv.secret()).encrypt_symmetric(encode(env, bfv, slots), result);
    bfv.evaluator.mod_switch_to_inplace(result, bfv.level(level).parms_id());
    return write(env, result);
  });
}

// Returns the centred slots, followed by the bits of noise budget that are left.
NATIVE(jlongArray, decrypt)(JNIEnv* env, jclass, jlong handle, jlongArray array) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::Ciphertext ciphertext = import(env, bfv, array);
    seal::Decryptor decryptor(bfv.context, bfv.secret());
    seal::Plaintext plain;
    decryptor.decrypt(ciphertext, plain);
    std::vector<std::int64_t> slots;
    bfv.encoder.decode(plain, slots);
    slots.push_back(decryptor.invariant_noise_budget(ciphertext));
    return write(env, Words(slots.begin(), slots.end()));
  });
}

NATIVE(jlongArray, encode)(JNIEnv* env, jclass, jlong handle, jlongArray slots, jint level) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::Plaintext plain = encode(env, bfv, slots);
    bfv.evaluator.transform_to_ntt_inplace(plain, bfv.level(level).parms_id());
    return write(env, plain.data(), plain.coeff_count());
  });
}

NATIVE(jlongArray, transform)(JNIEnv* env, jclass, jlong handle, jlongArray array,
                              jboolean to_ntt) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::Ciphertext ciphertext = import(env, bfv, array);
    const auto* tables = bfv.level(ciphertext.coeff_modulus_size()).small_ntt_tables();
    if (to_ntt) {
      seal::util::ntt_negacyclic_harvey(seal::util::PolyIter(ciphertext), 2, tables);
    } else {
      seal::util::inverse_ntt_negacyclic_harvey(seal::util::PolyIter(ciphertext), 2, tables);
    }
    return write(env, ciphertext);
  });
}

// Sums the products of ciphertexts and plaintexts, all in NTT form. Products add up in 128 bits and
// are reduced once: primes have at most 60 bits, so 256 of them fit.
NATIVE(jlongArray, dot)(JNIEnv* env, jclass, jlong handle, jobjectArray ciphertexts,
                        jobjectArray plaintexts, jint primes) {
  return guarded(env, [&] {
    const Level& level = from_handle<Bfv>(handle).level(primes);
    const jsize terms = length(env, ciphertexts);
    if (terms > 256) throw std::invalid_argument("a sum has too many products");
    const std::size_t size = words_of(level), degree = degree_of(level);
    auto pool = seal::MemoryManager::GetPool();
    auto ciphertext = seal::util::allocate_uint(2 * size, pool);
    auto plain = seal::util::allocate_uint(size, pool);
    auto sums = seal::util::allocate_zero_uint(4 * size, pool);
    for (jsize term = 0; term < terms; term++) {
      jlongArray left = element(env, ciphertexts, term);
      copy(env, left, 2, level, ciphertext.get());
      env->DeleteLocalRef(left);
      jlongArray right = element(env, plaintexts, term);
      copy(env, right, 1, level, plain.get());
      env->DeleteLocalRef(right);
      for (std::size_t start : {std::size_t{0}, size}) {
        const std::uint64_t *factors = ciphertext.get() + start, *weights = plain.get();
        std::uint64_t* sum = sums.get() + 2 * start;
        for (std::size_t i = 0; i < size; i++, sum += 2) {
          __uint128_t total = static_cast<__uint128_t>(factors[i]) * weights[i] +
                              (static_cast<__uint128_t>(sum[1]) << 64 | sum[0]);
          sum[0] = static_cast<std::uint64_t>(total);
          sum[1] = static_cast<std::uint64_t>(total >> 64);
        }
      }
    }
    for (std::size_t start = 0; start < 2 * size; start += degree) {
      const seal::Modulus prime = level.parms().coeff_modulus()[start % size / degree];
      for (std::size_t i = start; i < start + degree; i++) {
        ciphertext[i] = seal::util::barrett_reduce_128(sums.get() + 2 * i, prime);
      }
    }
    return write(env, ciphertext.get(), 2 * size);
  });
}

NATIVE(jlongArray, rotate)(JNIEnv* env, jclass, jlong handle, jlongArray array, jint step) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::Ciphertext ciphertext = import(env, bfv, array);
    if (ciphertext.is_transparent()) return zero(env, bfv.level(ciphertext.coeff_modulus_size()));
    bfv.evaluator.rotate_rows_inplace(ciphertext, step, bfv.galois_keys);
    return write(env, ciphertext);
  });
}

NATIVE(jlongArray, multiply)(JNIEnv* env, jclass, jlong handle, jlongArray left, jlongArray right) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::Ciphertext product = import(env, bfv, left);
    const Level& level = bfv.level(product.coeff_modulus_size());
    seal::Ciphertext factor = import(env, bfv, right, level);
    if (product.is_transparent() || factor.is_transparent()) return zero(env, level);
    bfv.evaluator.multiply_inplace(product, factor);
    bfv.evaluator.relinearize_inplace(product, bfv.relinearisation_keys);
    return write(env, product);
  });
}

NATIVE(jlongArray, shrink)(JNIEnv* env, jclass, jlong handle, jlongArray array) {
  return guarded(env, [&] {
    const Bfv& bfv = from_handle<Bfv>(handle);
    seal::Ciphertext ciphertext = import(env, bfv, array);
    if (ciphertext.is_transparent()) return zero(env, bfv.level(1));
    bfv.evaluator.mod_switch_to_inplace(ciphertext, bfv.level(1).parms_id());
    return write(env, ciphertext);
  });
}
