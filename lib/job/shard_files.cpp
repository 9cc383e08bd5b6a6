#include "job/shard_files.hpp"

#include "core/execution.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "counter/statement.hpp"
#include "job/job_file.hpp"
#include "job/shard_maker.hpp"
#include "proof/polynomial/protocol.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kOverhead = 8 + 3 * sizeof(std::uint32_t) + 2 * sizeof(Digest);

}  // namespace

std::size_t ShardFiles::size(std::size_t index) const {
  require_shard(job_.sharding(), index);
  return job_.maker_->shard_size(index);
}

std::string ShardFiles::bytes(std::size_t index, const Shard& values) const {
  std::string result(job_.maker_->shard_magic());
  append_word(result, JobFolder::kFormatVersion);
  append_field(result, job_.digest());
  append_word(result, index);
  append_list(result, values);
  seal(result);
  return result;
}

Shard ShardFiles::parse(std::size_t index, std::string_view bytes) const try {
  ByteReader reader = unseal(bytes, job_.maker_->shard_magic(), "shard");
  if (reader.field<Digest>("the job") != job_.digest() || reader.word("the index") != index)
    return {};
  Shard values = reader.list("the values");
  reader.expect_end();
  return values.size() <= size(index) && job_.maker_->is_prefix(values) ? values : Shard{};
} catch (const ParseError&) {
  return {};
}

ShardFiles::Found ShardFiles::read(std::size_t index, std::string_view extension) const {
  const UntrustedFolder folder(job_.folder_, kShardFolder, /*create=*/false);
  try {
    const auto bytes = folder.read(text("{}.{}", index, extension),
                                   kOverhead + size(index) * sizeof(std::uint32_t));
    return bytes ? Found{ShardState::finished, parse(index, *bytes)} : Found{ShardState::absent};
  } catch (const ParseError&) {
    return {ShardState::malformed};
  } catch (const IoError&) {
    return {ShardState::unreadable};
  }
}

ShardFiles::Found ShardFiles::read(std::size_t index) const {
  Found found = read(index, "shard");
  if (found.state == ShardState::finished && found.values.size() != size(index))
    return {ShardState::malformed};
  return found;
}

std::vector<Shard> ShardFiles::read_all(const Context& context) const {
  std::vector<Shard> shards(job_.sharding().shards);
  for (std::size_t index = 0; index < shards.size(); ++index) {
    check_cancelled(context);
    shards[index] = read(index).values;
  }
  return shards;
}

Shard ShardFiles::read_partial(std::size_t index) const { return read(index, "partial").values; }

void ShardFiles::require_writable() const {
  UntrustedFolder(job_.folder_, kShardFolder, /*create=*/true).require_writable();
}

void ShardFiles::save(std::size_t index, const Shard& values) const {
  const bool whole = values.size() == size(index);
  UntrustedFolder(job_.folder_, kShardFolder, /*create=*/true)
      .replace(text("{}.{}", index, whole ? "shard" : "partial"), bytes(index, values));
  if (whole) drop_partial(index);
}

void ShardFiles::drop_partial(std::size_t index) const {
  UntrustedFolder(job_.folder_, kShardFolder, /*create=*/false).remove(text("{}.partial", index));
}

}  // namespace camelot::detail
