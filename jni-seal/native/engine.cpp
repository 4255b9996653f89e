#include "engine.h"

#include <seal/util/ntt.h>
#include <seal/util/polyarithsmallmod.h>
#include <seal/util/rlwe.h>
#include <seal/util/uintarith.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

namespace blindsum {
namespace {

using Level = seal::SEALContext::ContextData;

seal::SEALContext make_context(seal::scheme_type scheme, std::size_t degree, const Words& primes,
                               std::uint64_t plain_modulus) {
  seal::EncryptionParameters parameters(scheme);
  parameters.set_poly_modulus_degree(degree);
  parameters.set_coeff_modulus({primes.begin(), primes.end()});
  if (scheme != seal::scheme_type::ckks) parameters.set_plain_modulus(plain_modulus);
  seal::SEALContext context(parameters, false, seal::sec_level_type::tc128);
  if (!context.parameters_set()) {
    throw std::invalid_argument(std::string("bad parameters: ") +
                                context.parameter_error_message());
  }
  return context;
}

// Memory for secrets, which SEAL wipes and frees when its last user goes. Its global pool does
// neither.
seal::MemoryPoolHandle wiped_pool() {
  return seal::MemoryManager::GetPool(seal::mm_force_new, true);
}

// Serves SEAL's samplers from random bytes that the caller has drawn, each at most once.
class SuppliedRandomness final : public seal::UniformRandomGenerator {
 public:
  explicit SuppliedRandomness(const Bytes& bytes) : UniformRandomGenerator({}), bytes_(bytes) {}

 private:
  seal::prng_type type() const noexcept override { return seal::prng_type::unknown; }

  void refill_buffer() override {
    if (bytes_.size() - used_ < buffer_size_) throw std::length_error("too few random bytes");
    std::memcpy(buffer_begin_, bytes_.data() + used_, buffer_size_);
    used_ += buffer_size_;
  }

  const Bytes& bytes_;
  std::size_t used_ = 0;
};

std::size_t degree_of(const Level& level) { return level.parms().poly_modulus_degree(); }

std::size_t primes_of(const Level& level) { return level.parms().coeff_modulus().size(); }

void to_ntt(std::uint64_t* words, std::size_t polynomials, const Level& level) {
  for (std::size_t row = 0; row < polynomials * primes_of(level); row++) {
    seal::util::ntt_negacyclic_harvey(words + row * degree_of(level),
                                      level.small_ntt_tables()[row % primes_of(level)]);
  }
}

void from_ntt(std::uint64_t* words, std::size_t polynomials, const Level& level) {
  for (std::size_t row = 0; row < polynomials * primes_of(level); row++) {
    seal::util::inverse_ntt_negacyclic_harvey(words + row * degree_of(level),
                                              level.small_ntt_tables()[row % primes_of(level)]);
  }
}

void to_coefficient_form(seal::Ciphertext& ciphertext, const Level& level) {
  if (ciphertext.is_ntt_form()) from_ntt(ciphertext.data(), ciphertext.size(), level);
  ciphertext.is_ntt_form() = false;
}

// Adds fresh noise to a polynomial in coefficient form, times the plain modulus in BGV.
//
// Its magnitudes average 2.57. A draw above 3.25 has odds below 2^-159 and is refused, so that the
// noise of a product with a ternary polynomial has a bound that always holds. See Bounds.java.
void add_noise(std::uint64_t* polynomial, const Generator& generator, const Level& level) {
  const seal::EncryptionParameters& parameters = level.parms();
  const std::size_t degree = degree_of(level);
  seal::DynArray<std::uint64_t> noise(degree * primes_of(level), wiped_pool());
  seal::util::sample_poly_cbd(generator, parameters, noise.begin());

  const std::uint64_t first_prime = parameters.coeff_modulus()[0].value();
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < degree; i++) total += std::min(noise[i], first_prime - noise[i]);
  if (4 * total > 13 * degree) throw std::runtime_error("the noise drawn is past its bound");

  for (std::size_t row = 0; row < primes_of(level); row++) {
    const seal::Modulus& prime = parameters.coeff_modulus()[row];
    std::uint64_t* sum = polynomial + row * degree;
    std::uint64_t* error = noise.begin() + row * degree;
    if (parameters.scheme() == seal::scheme_type::bgv) {
      seal::util::multiply_poly_scalar_coeffmod(error, degree, parameters.plain_modulus().value(),
                                                prime, error);
    }
    seal::util::add_poly_coeffmod(sum, error, degree, prime, sum);
  }
}

// Multiplies two polynomials in NTT form.
void multiply_ntt(const std::uint64_t* left, const std::uint64_t* right, std::uint64_t* product,
                  const Level& level) {
  const std::size_t degree = degree_of(level);
  for (std::size_t row = 0; row < primes_of(level); row++) {
    seal::util::dyadic_product_coeffmod(left + row * degree, right + row * degree, degree,
                                        level.parms().coeff_modulus()[row], product + row * degree);
  }
}

// Reads a little-endian number below the level's modulus as a signed one. Overwrites it.
double centred(std::uint64_t* number, const Level& level) {
  std::size_t size = primes_of(level);
  bool negative =
      seal::util::is_greater_than_or_equal_uint(number, level.upper_half_threshold(), size);
  if (negative) seal::util::sub_uint(level.total_coeff_modulus(), number, size, number);
  double magnitude = 0;
  while (size-- > 0) magnitude = std::ldexp(magnitude, 64) + static_cast<double>(number[size]);
  return negative ? -magnitude : magnitude;
}

}  // namespace

Engine::Engine(seal::scheme_type scheme, std::size_t degree, const Words& primes,
               std::uint64_t plain_modulus)
    : context_(make_context(scheme, degree, primes, plain_modulus)), evaluator_(context_) {
  if (scheme == seal::scheme_type::ckks) slot_encoder_.emplace(context_);
}

void Engine::set_secret_key(const Bytes& coefficients) {
  const Level& level = key_level();
  if (coefficients.size() != degree_of(level)) {
    throw std::invalid_argument("the secret key has the wrong length");
  }
  seal::SecretKey key;
  key.data().resize(degree_of(level) * primes_of(level));
  std::uint64_t* word = key.data().data();
  for (const seal::Modulus& prime : level.parms().coeff_modulus()) {
    for (std::int8_t coefficient : coefficients) {
      if (coefficient < -1 || coefficient > 1) {
        throw std::invalid_argument("the secret key is not ternary");
      }
      *word++ = coefficient < 0 ? prime.value() - 1 : coefficient;
    }
  }
  to_ntt(key.data().data(), 1, level);
  key.parms_id() = level.parms_id();
  secret_key_ = std::move(key);
}

void Engine::set_public_key(const Words& coefficients) {
  seal::PublicKey key;
  key.data() = import(coefficients, key_level());
  public_key_ = std::move(key);
}

Words Engine::public_key() const {
  seal::Ciphertext key = own_public_key().data();
  to_coefficient_form(key, key_level());
  return {key.data(), key.data() + key.dyn_array().size()};
}

seal::Ciphertext Engine::encrypt_zero(const Bytes& randomness) const {
  const Generator generator = std::make_shared<SuppliedRandomness>(randomness);
  return secret_key_ ? encrypt_zero_secretly(generator) : encrypt_zero_publicly(generator);
}

// This is SEAL's encrypt_zero_symmetric, (-(a s + e), a), from the same samplers and arithmetic.
// That function spends half of its time in a BLAKE2 generator which cannot be replaced.
seal::Ciphertext Engine::encrypt_zero_secretly(const Generator& generator) const {
  const Level& level = data_level();
  const std::size_t degree = degree_of(level);
  seal::Ciphertext zero(wiped_pool());
  zero.resize(context_, level.parms_id(), 2);

  // A uniform polynomial is uniform in NTT form too, so it is drawn in that form.
  seal::util::sample_poly_uniform(generator, level.parms(), zero.data(1));
  multiply_ntt(secret_key().data().data(), zero.data(1), zero.data(), level);
  from_ntt(zero.data(), 2, level);
  add_noise(zero.data(), generator, level);
  for (std::size_t row = 0; row < primes_of(level); row++) {
    std::uint64_t* first = zero.data() + row * degree;
    seal::util::negate_poly_coeffmod(first, degree, level.parms().coeff_modulus()[row], first);
  }
  return zero;
}

// This is SEAL's encrypt_zero_asymmetric, (p0 u + e0, p1 u + e1), likewise. That function does not
// show its noise, which could then only be bounded by 21 in every coefficient.
seal::Ciphertext Engine::encrypt_zero_publicly(const Generator& generator) const {
  const Level& level = data_level();
  if (&level != &key_level()) throw std::logic_error("the key has a special prime");
  seal::Ciphertext zero(wiped_pool());
  zero.resize(context_, level.parms_id(), 2);
  seal::DynArray<std::uint64_t> u(degree_of(level) * primes_of(level), wiped_pool());

  seal::util::sample_poly_ternary(generator, level.parms(), u.begin());
  to_ntt(u.begin(), 1, level);
  for (std::size_t polynomial = 0; polynomial < 2; polynomial++) {
    multiply_ntt(own_public_key().data().data(polynomial), u.begin(), zero.data(polynomial), level);
    from_ntt(zero.data(polynomial), 1, level);
    add_noise(zero.data(polynomial), generator, level);
  }
  return zero;
}

seal::Ciphertext Engine::encrypt_zero_with_seal() const {
  seal::Ciphertext zero(wiped_pool());
  public_encryptor().encrypt_zero(zero, zero.pool());
  to_coefficient_form(zero, data_level());
  return zero;
}

std::chrono::nanoseconds Engine::encrypt_baseline(seal::Ciphertext& result) const {
  const seal::Encryptor& encryptor = public_encryptor();
  const auto start = std::chrono::steady_clock::now();
  encryptor.encrypt(one_, result);
  const auto elapsed = std::chrono::steady_clock::now() - start;
  to_coefficient_form(result, data_level());
  return elapsed;
}

std::vector<double> Engine::decrypt(const Words& ciphertext, double scale) const {
  const Level& level = data_level();
  seal::Plaintext plain = decrypt_plain(ciphertext, scale);
  std::vector<double> values(degree_of(level));
  if (level.parms().scheme() == seal::scheme_type::ckks) {
    from_ntt(plain.data(), 1, level);
    level.rns_tool()->base_q()->compose_array(plain.data(), values.size(), plain.pool());
    for (std::size_t i = 0; i < values.size(); i++) {
      values[i] = centred(plain.data() + i * primes_of(level), level) / scale;
    }
  } else {
    std::uint64_t modulus = level.parms().plain_modulus().value();
    for (std::size_t i = 0; i < plain.coeff_count(); i++) {
      values[i] = plain[i] > modulus / 2 ? -static_cast<double>(modulus - plain[i])
                                         : static_cast<double>(plain[i]);
    }
  }
  return values;
}

seal::Ciphertext Engine::multiply(const Words& left, const Words& right) const {
  std::call_once(relinearisation_once_, [this] {
    seal::KeyGenerator(context_, secret_key()).create_relin_keys(relinearisation_keys_);
  });
  seal::Ciphertext product = import(left, data_level());
  evaluator_.multiply_inplace(product, import(right, data_level()));
  evaluator_.relinearize_inplace(product, relinearisation_keys_);
  to_coefficient_form(product, data_level());
  return product;
}

Words Engine::encode_slots(const std::vector<double>& values, double scale) const {
  for (double value : values) {
    if (!std::isfinite(value)) throw std::invalid_argument("a slot's value is not finite");
  }
  seal::Plaintext plain(wiped_pool());
  slot_encoder().encode(values, scale, plain, plain.pool());
  from_ntt(plain.data(), 1, data_level());
  return {plain.data(), plain.data() + plain.coeff_count()};
}

std::vector<double> Engine::decrypt_slots(const Words& ciphertext, double scale) const {
  std::vector<std::complex<double>> slots;
  seal::Plaintext plain = decrypt_plain(ciphertext, scale);
  slot_encoder().decode(plain, slots, plain.pool());
  std::vector<double> parts;
  for (const std::complex<double>& slot : slots) {
    parts.push_back(slot.real());
    parts.push_back(slot.imag());
  }
  return parts;
}

// Checks two polynomials and returns them in the form that SEAL expects at that level.
seal::Ciphertext Engine::import(const Words& coefficients, const Level& level) const {
  std::size_t degree = degree_of(level);
  if (coefficients.size() != 2 * primes_of(level) * degree) {
    throw std::invalid_argument("the coefficients have the wrong length");
  }
  seal::Ciphertext ciphertext;
  ciphertext.resize(context_, level.parms_id(), 2);
  for (std::size_t row = 0; row < 2 * primes_of(level); row++) {
    std::uint64_t prime = level.parms().coeff_modulus()[row % primes_of(level)].value();
    for (std::size_t i = row * degree; i < (row + 1) * degree; i++) {
      if (coefficients[i] >= prime) throw std::invalid_argument("a coefficient is out of range");
      ciphertext.data()[i] = coefficients[i];
    }
  }
  if (level.parms().scheme() != seal::scheme_type::bfv || &level == &key_level()) {
    to_ntt(ciphertext.data(), 2, level);
    ciphertext.is_ntt_form() = true;
  }
  return ciphertext;
}

seal::Plaintext Engine::decrypt_plain(const Words& ciphertext, double scale) const {
  seal::Ciphertext imported = import(ciphertext, data_level());
  if (slot_encoder_) imported.scale() = scale;
  seal::Plaintext plain(wiped_pool());
  seal::Decryptor(context_, secret_key()).decrypt(imported, plain);
  return plain;
}

const seal::SecretKey& Engine::secret_key() const {
  if (!secret_key_) throw std::logic_error("this needs the secret key");
  return *secret_key_;
}

const seal::PublicKey& Engine::own_public_key() const {
  std::call_once(public_key_once_, [this] {
    if (public_key_) return;
    seal::PublicKey key;
    seal::KeyGenerator(context_, secret_key()).create_public_key(key);
    public_key_ = std::move(key);
  });
  return *public_key_;
}

const seal::Encryptor& Engine::public_encryptor() const {
  std::call_once(encryptor_once_, [this] {
    if (slot_encoder_) {
      slot_encoder_->encode(1.0, 0x1p20, one_);
    } else {
      one_ = seal::Plaintext("1");
    }
    public_encryptor_.emplace(context_, own_public_key());
  });
  return *public_encryptor_;
}

const seal::CKKSEncoder& Engine::slot_encoder() const {
  if (!slot_encoder_) throw std::logic_error("slots need CKKS");
  return *slot_encoder_;
}

}  // namespace blindsum
