#include "camelot/counter/certificate.hpp"

#include <utility>

#include "certify/check/first_version.hpp"
#include "certify/check/verifier.hpp"
#include "core/text.hpp"
#include "counter/certificate_file.hpp"
#include "counter/statement.hpp"
#include "counter/sumcheck_file.hpp"
#include "counter/sumcheck_task.hpp"
#include "scheme/scheme.hpp"

namespace camelot {
namespace {

constexpr std::string_view kMagic = "CAMELOTC";
constexpr std::size_t kMaxCountBits = 256;
constexpr std::uint64_t kMaxHeaderBytes = 1024;
constexpr std::uint64_t kMaxBytes =
    kMaxHeaderBytes +
    detail::kMaxPrimes * detail::coefficient_count(detail::kMaxLevels) * sizeof(std::uint32_t);

// The shards of polynomial jobs have a sumcheck certificate's magic number. They give their length
// at this offset, and end in their checksum.
bool is_shard_file(const std::filesystem::path& path) try {
  constexpr std::size_t kLengthAt = 48;
  const std::string start = detail::start_of_file(path, kLengthAt + sizeof(std::uint32_t));
  const std::uint64_t words =
      detail::ByteReader(std::string_view(start).substr(std::min(kLengthAt, start.size())))
          .word("the length");
  const std::uint64_t size = start.size() + words * sizeof(std::uint32_t) + sizeof(Digest);
  std::error_code absent;
  return std::filesystem::file_size(path, absent) == size &&
         detail::is_sealed(detail::read_file(path, size));
} catch (const Error&) {
  return false;
}

std::optional<Natural> claimed_total(const detail::check::Header& header, std::string_view file) {
  const Natural copies = detail::check::listed_copies(header, file);
  const Statement& asked = header.statement;
  if (header.is_listing)
    return asked.counted == Counted::maps ? copies * automorphism_count(header.leaves[0].term)
                                          : copies;
  if (asked.per != Per::graph || asked.patterns.size() > 1 || (header.answer.back() & 0x80) != 0)
    return std::nullopt;
  return detail::check::natural(std::string(header.answer).append(3, '\0'));
}

}  // namespace

const Natural& Certificate::count() const {
  if (count_) return *count_;
  throw InvalidArgument(
      "the certificate's answer is a table or is negative, and so is no one count");
}

Certificate::Certificate(Statement statement, Natural count, Proof proof)
    : statement_(std::move(statement)), count_(std::move(count)), proof_(std::move(proof)) {
  detail::require_valid(statement_);
  if (proof_.primes() != statement_.primes) {
    throw InvalidArgument("the proof's primes are not the statement's");
  }
  if (const auto length = detail::coefficient_count(statement_.levels); proof_.length() != length) {
    throw InvalidArgument(detail::text("levels {} take {} coefficients for each prime, got {}",
                                       statement_.levels, length, proof_.length()));
  }
  if (count_->bit_width() > kMaxCountBits) throw InvalidArgument("the count is not below 2^256");
}

Certificate Certificate::from_bytes(std::string_view bytes) {
  if (bytes.starts_with(detail::kSumcheckMagic)) {
    if (detail::is_sealed(bytes)) throw ParseError("not a Camelot certificate, but a job's shard");
    Certificate certificate;
    const auto file = std::make_shared<detail::SumcheckFile>();
    file->bytes = bytes;
    if (detail::is_second_sumcheck(bytes)) {
      certificate.count_ = claimed_total(file->header.emplace(file->bytes), bytes);
      certificate.statement_ = file->header->statement;
    } else {
      detail::SumcheckHeader header(bytes);
      certificate.count_ = header.claimed_count(bytes.substr(header.bytes.size()));
      certificate.statement_ = std::move(header.statement);
    }
    certificate.sumcheck_ = file;
    return certificate;
  }
  return detail::parse_untrusted([&] {
    detail::ByteReader reader(bytes);
    reader.expect_header(kMagic, kFormatVersion, "certificate");
    auto statement = detail::read_statement(reader);
    const auto count = reader.list("the count");
    if (!count.empty() && count.back() == 0) throw ParseError("the count has a leading zero");
    auto coefficients = reader.words(
        statement.primes.size() * detail::coefficient_count(statement.levels), "the coefficients");
    reader.expect_end();
    Proof proof(statement.primes, std::move(coefficients));
    return Certificate(std::move(statement), Natural::from_words(count), std::move(proof));
  });
}

std::string Certificate::to_bytes() const {
  if (sumcheck_) return sumcheck_->bytes;
  std::string bytes(kMagic);
  detail::append_word(bytes, kFormatVersion);
  detail::append_statement(bytes, statement_);
  detail::append_list(bytes, count_->words());
  detail::append_words(bytes, proof_.coefficients());
  return bytes;
}

bool operator==(const Certificate& a, const Certificate& b) {
  if (a.sumcheck_ && b.sumcheck_) return a.sumcheck_->bytes == b.sumcheck_->bytes;
  return a.statement_ == b.statement_ && a.count_ == b.count_ && a.proof_ == b.proof_;
}

bool is_certificate_file(const std::filesystem::path& path) {
  const std::string magic = detail::start_of_file(path, kMagic.size());
  return magic == kMagic || (magic == detail::kSumcheckMagic && !is_shard_file(path));
}

Certificate read_certificate(const std::filesystem::path& path) {
  const bool sumcheck = detail::start_of_file(path, kMagic.size()) == detail::kSumcheckMagic;
  return detail::parse_file(path, sumcheck ? detail::kMaxSumcheckBytes : kMaxBytes,
                            Certificate::from_bytes);
}

void write_certificate(const std::filesystem::path& path, const Certificate& certificate,
                       Replace replace) {
  detail::kCertificateFile.write(path, certificate.to_bytes(), replace);
}

}  // namespace camelot
