// One parameter set and one key of Microsoft SEAL, over plain arrays of coefficients.
//
// A ciphertext crosses this interface as [polynomial][prime][coefficient], in coefficient form, so
// the layout owes nothing to SEAL's serialisation or to its choice of NTT roots. Nothing here calls
// SEAL's `load`: every length and coefficient is checked and then copied into SEAL's objects.
#pragma once

#include <seal/seal.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace blindsum {

using Bytes = std::vector<std::int8_t>;
using Words = std::vector<std::uint64_t>;
using Generator = std::shared_ptr<seal::UniformRandomGenerator>;

// Thread-safe once it has its key. Every failure is a C++ exception.
class Engine {
 public:
  // The last of several primes is SEAL's special prime. Parameters below 128-bit security are
  // refused.
  Engine(seal::scheme_type scheme, std::size_t degree, const Words& primes,
         std::uint64_t plain_modulus);

  // Takes the key's coefficients, each -1, 0 or 1.
  void set_secret_key(const Bytes& coefficients);
  void set_public_key(const Words& coefficients);
  Words public_key() const;

  // Encrypts with secret random bytes that are used for nothing else: under the secret key if there
  // is one, or else under a public key with no special prime. The magnitudes in each polynomial of
  // noise average at most 3.25.
  seal::Ciphertext encrypt_zero(const Bytes& randomness) const;

  // Encrypts under the public key, with SEAL's own generator.
  seal::Ciphertext encrypt_zero_with_seal() const;

  // A speed baseline: SEAL's own public-key encryption of the constant 1, at a scale of 2^20 in CKKS.
  // Returns the time of that call alone, and leaves `result` in coefficient form.
  std::chrono::nanoseconds encrypt_baseline(seal::Ciphertext& result) const;

  // Returns the plaintext's centred coefficients, divided by `scale`.
  std::vector<double> decrypt(const Words& ciphertext, double scale) const;

  // Multiplies and relinearises, with no rescaling.
  seal::Ciphertext multiply(const Words& left, const Words& right) const;

  // Returns the CKKS plaintext, as [prime][coefficient], whose first slots hold the values.
  Words encode_slots(const std::vector<double>& values, double scale) const;

  // Returns the real and the imaginary part of each CKKS slot in turn.
  std::vector<double> decrypt_slots(const Words& ciphertext, double scale) const;

 private:
  using Level = seal::SEALContext::ContextData;

  seal::Ciphertext encrypt_zero_secretly(const Generator& generator) const;
  seal::Ciphertext encrypt_zero_publicly(const Generator& generator) const;
  seal::Ciphertext import(const Words& coefficients, const Level& level) const;
  seal::Plaintext decrypt_plain(const Words& ciphertext, double scale) const;
  const seal::SecretKey& secret_key() const;
  const seal::PublicKey& own_public_key() const;
  const seal::Encryptor& public_encryptor() const;
  const seal::CKKSEncoder& slot_encoder() const;
  const Level& data_level() const { return *context_.first_context_data(); }
  const Level& key_level() const { return *context_.key_context_data(); }

  seal::SEALContext context_;
  seal::Evaluator evaluator_;
  std::optional<seal::CKKSEncoder> slot_encoder_;
  std::optional<seal::SecretKey> secret_key_;

  // Made on first use, since most engines need none of them.
  mutable std::once_flag public_key_once_, encryptor_once_, relinearisation_once_;
  mutable std::optional<seal::PublicKey> public_key_;
  mutable std::optional<seal::Encryptor> public_encryptor_;
  mutable seal::Plaintext one_;
  mutable seal::RelinKeys relinearisation_keys_;
};

}  // namespace blindsum
