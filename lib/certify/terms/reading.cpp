#include "certify/terms/reading.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "certify/terms/sparse.hpp"
#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"

namespace camelot::detail {
namespace {

using check::BitFactors;

// The claims on one input, modulo one prime.
//
// A claim's function is a product over the bits. So the rounds for half of a row's bits need only a
// table over those bits, and no claim keeps a vector of n entries.
class InputClaims {
 public:
  InputClaims(const check::Verifier& verifier, const check::Input& input, unsigned prime,
              const Context& context)
      : verifier_(verifier),
        input_(input),
        prime_(prime),
        f_(kPrimeGaps[prime]),
        bits_(verifier.header().bits()),
        context_(context) {}

  void add(std::uint32_t number, BitFactors factors) {
    claims_.push_back({number, std::move(factors)});
  }

  void find_values(Elements127& values) {
    make_tables((bits_ + 1) / 2);
    for (const One& claim : claims_) {
      ProductSum sum;
      for (std::size_t i = 0; i < claim.function.size(); ++i)
        sum.add(claim.function[i], claim.table[i]);
      values[claim.number] = f_.reduce(sum);
    }
  }

  std::string prove(const Digest& seed, std::size_t number) {
    std::string opening;
    append_field(opening, seed);
    append_word(opening, number);
    Transcript transcript(f_, opening);
    for (One& claim : claims_)
      claim.factor = check::drawn({check::kGaps[prime_]}, seed, 'C', claim.number);
    rounds(transcript);
    make_tables(bits_);
    rounds(transcript);
    if (input_.kind == check::Input::Kind::vector) return transcript.sent();

    Elements127 eq(std::size_t{1} << bits_), functions(eq.size());
    eq_table(f_, point_, eq, context_);
    for (One& claim : claims_) {
      check_cancelled(context_);
      for (Element127& factor : claim.factors[bits_]) factor = f_.mul(factor, claim.factor);
      const Elements127 function = table_of(f_, std::span(claim.factors).last(bits_));
      for (std::size_t v = 0; v < function.size(); ++v)
        functions[v] = f_.add(functions[v], function[v]);
    }
    SparseVector column(eq.size());
    for (Vertex u = 0; u + 1 < rows_.starts.size(); ++u) rows_.add_to(f_, u, eq[u], column);
    column.settle(f_);
    std::ignore = prove_product(transcript, functions, column.values, context_);
    rows_ = {};
    return transcript.sent();
  }

 private:
  struct One {
    std::uint32_t number;
    BitFactors factors;
    Element127 factor = 1;  // Its random one, times its function at the bits that are fixed.
    Elements127 function{}, table{};
  };

  // Over the bits from those that are fixed up to `end`.
  void make_tables(unsigned end) {
    const check::GapField gap{check::kGaps[prime_]};
    const bool is_vector = input_.kind == check::Input::Kind::vector;
    const std::size_t fixed = point_.size(), n = verifier_.inputs().ranks.size();
    const Elements127 vector =
        is_vector ? vector_of(verifier_.inputs(), input_.label, gap) : Elements127();
    if (!is_vector) rows_ = SparseRows::of(verifier_.inputs(), input_, gap);
    Elements127 eq(std::size_t{1} << fixed);
    eq_table(f_, point_, eq, context_);
    const bool shared = claims_.size() * (10 * n + rows_.columns.size()) > 1e6;
    parallel_for(inner_context(context_, shared ? context_.threads : 1), claims_.size(),
                 [&](std::size_t i, unsigned) {
                   One& claim = claims_[i];
                   const std::span factors(claim.factors);
                   const Elements127 high = table_of(f_, factors.subspan(end, bits_ - end));
                   const Elements127 column = table_of(f_, factors.subspan(bits_));
                   claim.function = table_of(f_, factors.subspan(fixed, end - fixed));
                   std::vector<ProductSum> sums(claim.function.size());
                   for (Vertex u = 0; u < n; ++u) {
                     const Element127 entry =
                         is_vector ? vector[u] : rows_.dot(f_, u, column.data());
                     sums[(u >> fixed) % sums.size()].add(
                         entry, fixed == 0 ? high[u >> end] : eq[u % eq.size()]);
                   }
                   claim.table.resize(sums.size());
                   std::ranges::transform(sums, claim.table.begin(),
                                          [&](const ProductSum& sum) { return f_.reduce(sum); });
                 });
    if (fixed == 0) rows_ = {};
  }

  void rounds(Transcript& transcript) {
    for (std::size_t half = claims_[0].table.size() / 2; half != 0; half /= 2) {
      RoundSums all;
      for (const auto& [number, factors, factor, function, table] : claims_) {
        RoundSums own;
        for (std::size_t i = 0; i < 2 * half; i += 2)
          own = add_sums(f_, own,
                         EntryPair{function[i], function[i + 1], table[i], table[i + 1]}.sums(f_));
        all = add_sums(f_, all, {f_.mul(own.at0, factor), f_.mul(own.at2, factor)});
      }
      const Element127 x = point_.emplace_back(transcript.challenge(all));
      for (One& claim : claims_) {
        for (Elements127* values : {&claim.function, &claim.table}) {
          for (std::size_t i = 0; i < half; ++i)
            (*values)[i] = f_.line((*values)[2 * i], (*values)[2 * i + 1], x);
        }
      }
    }
    for (One& claim : claims_) claim.factor = f_.mul(claim.factor, claim.function[0]);
  }

  const check::Verifier& verifier_;
  const check::Input input_;
  const unsigned prime_;
  const Field127 f_;
  const unsigned bits_;
  const Context& context_;
  std::vector<One> claims_;
  SparseRows rows_;
  Elements127 point_;
};

}  // namespace

void append_reading(const check::Verifier& verifier, std::string& file, const Context& context) {
  const check::Header& header = verifier.header();
  std::vector<std::map<check::Input, InputClaims>> by_prime(header.primes);
  std::string values;
  for (unsigned prime = 0; prime < header.primes; ++prime) {
    std::uint32_t count = 0;
    for (std::size_t part = 0, at = header.size; part < header.parts();
         at += header.part_size(part++)) {
      auto followed =
          verifier.follow(part, prime, std::string_view(file).substr(at, header.part_size(part)));
      for (auto& [input, factors] : followed.claims)
        by_prime[prime]
            .try_emplace(input, verifier, input, prime, context)
            .first->second.add(count++, std::move(factors));
    }
    Elements127 found(count);
    for (auto& [input, claims] : by_prime[prime]) claims.find_values(found);
    for (const Element127 value : found) append_field(values, value);
  }
  const Digest seed = check::hash(file += values);
  for (auto& inputs : by_prime) {
    for (std::size_t number = 0; number < header.inputs.size(); ++number)
      file += inputs.at(header.inputs[number]).prove(seed, number);
  }
}

double reading_seconds(const check::Header& header) {
  const double n = header.outline.vertices, m = header.outline.edges;
  return kProfile.terms.step *
         (header.claims * (40 * n + 4 * m) + header.inputs.size() * 30 * (n + m));
}

}  // namespace camelot::detail
