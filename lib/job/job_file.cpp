#include "job/job_file.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include "certify/check/first_version.hpp"
#include "classic/classic_files.hpp"
#include "core/execution.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "counter/polynomial_task.hpp"
#include "counter/statement.hpp"
#include "graph/graph_access.hpp"
#include "job/shard_files.hpp"

namespace camelot::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJobFile = "job";
constexpr std::string_view kPolynomialJob = "CAMELOTJ";
constexpr std::string_view kSumcheckJob = "CAMELOTK";

// Isolated vertices take memory but no bytes of the file, so a tiny file could ask for gigabytes.
void require_vertices(std::size_t vertices, std::size_t file_bytes, const Context& context) {
  constexpr std::size_t kMostIsolated = std::size_t{1} << 24;
  if (vertices > Graph::kMaxVertices) throw ParseError("its graph has over 2^31 vertices");
  const double bytes = 2.0 * sizeof(std::size_t) * vertices + 3.0 * file_bytes;
  if (context.memory_budget == 0 && vertices > file_bytes / sizeof(Vertex) + kMostIsolated) {
    throw ResourceError(
        text("the job's graph has {} vertices, of which over 2^24 are isolated, and would take {}",
             vertices, format_bytes(bytes)),
        {{Setting::memory_budget, text("{:.0f}GB", std::ceil(4 * bytes / 1e9)),
          "if that is meant"}});
  }
  require_memory(context, false, bytes, "the job's graph");
}

void read_weights(ByteReader& reader, const check::Header& header, check::Subject& subject) {
  const auto read = [&](bool present, std::uint64_t count, std::vector<std::int64_t>& weights) {
    while (present && weights.size() < count)
      weights.push_back(reader.field<std::int64_t>("the weights"));
  };
  const auto& [vertices, edges, arcs, kind] = header.outline;
  read(header.statement.has_weights, header.outline.is_directed() ? arcs : edges, subject.weights);
  read(header.statement.has_vertex_weights, vertices, subject.vertex_weights);
  if ((header.statement.has_weights || header.statement.has_vertex_weights) &&
      subject.digest_of_weights() != header.weights)
    throw ParseError("its statement is about other weights than those that it holds");
}

// Reads the names, and gives that of each place.
std::vector<std::string> read_colours(ByteReader& reader, const std::vector<std::uint32_t>& places,
                                      const Context& context) {
  std::vector<std::string> names;
  for (auto left = reader.word("the colours"); left > 0; --left) {
    const auto letters = reader.list("the colours");
    names.emplace_back(letters.begin(), letters.end());
  }
  double bytes = 0;
  for (const auto place : places) {
    if (place >= names.size()) throw ParseError("a colour has no name");
    bytes += sizeof(std::string) + names[place].size();
  }
  require_memory(context, false, bytes, "the job's colours");
  std::vector<std::string> colours(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) colours[i] = names[places[i]];
  return colours;
}

Graph parse_graph(std::string_view bytes, const Context& context) {
  ByteReader reader(bytes);
  const auto word = [&] { return reader.word("the graph"); };
  const std::uint32_t first = word();
  const std::uint32_t kind = first == GraphAccess::kNotPlain ? word() : 0;
  const std::size_t vertices = kind != 0 ? word() : first;
  require_vertices(vertices, bytes.size(), context);
  std::vector<Edge> arcs;
  for (std::size_t left = kind != 0 ? word() : bytes.size() / sizeof(Edge); left > 0; --left) {
    const Vertex u = word(), v = word();
    const std::uint32_t link = kind != 0 ? word() : 1;
    if ((link & 1) != 0) arcs.emplace_back(u, v);
    if ((link & 2) != 0) arcs.emplace_back(v, u);
  }
  Graph graph = (kind & GraphAccess::kDirected) != 0 ? Graph::directed(vertices, arcs)
                                                     : Graph(vertices, arcs);
  if ((kind & GraphAccess::kColoured) != 0)
    graph =
        graph.with_colours(read_colours(reader, reader.words(vertices, "the colours"), context));
  if ((kind & GraphAccess::kEdgesColoured) != 0) {
    std::vector<Edge> coloured;
    std::vector<std::uint32_t> places;
    for (const Edge& arc : graph.arcs()) {
      for (const auto place : reader.list("the colours"))
        coloured.push_back(arc), places.push_back(place);
    }
    graph = graph.with_edge_colours(coloured, read_colours(reader, places, context));
  }
  reader.expect_end();
  return graph;
}

}  // namespace

void write_job(const fs::path& folder, const std::string& bytes) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    const auto message = text("cannot create the folder {}: {}", folder.string(), error.message());
    if (error == std::errc::no_space_on_device) throw ResourceError(message);
    throw IoError(message);
  }
  const UntrustedFolder inside(folder, ".", /*create=*/false);
  if (fs::is_empty(folder, error)) {
    inside.replace(kJobFile, bytes);
  } else if (fs::file_size(folder / kJobFile, error) != bytes.size() ||
             inside.read(kJobFile, bytes.size()) != bytes) {
    throw IoError("the folder " + folder.string() + " is not empty, and does not hold this job");
  }
  const UntrustedFolder shards(folder, kShardFolder, /*create=*/true);
}

fs::path job_file_in(const fs::path& folder, const Context& context) {
  std::error_code absent;
  const auto size = fs::file_size(folder / kJobFile, absent);
  if (absent) {
    throw IoError(text("{} is not a job: cannot read {}: {}", folder.string(),
                       (folder / kJobFile).string(), absent.message()));
  }
  if (size <= kMaxJobBytes) require_memory(context, false, size, "the job's file");
  return folder / kJobFile;
}

ByteReader unseal(std::string_view bytes, std::string_view magic, const char* kind) {
  ByteReader reader(bytes);
  reader.expect_header(magic, Job::kFormatVersion, kind);
  const auto body = reader.rest();
  if (body.size() < sizeof(Digest) || !is_sealed(bytes))
    throw ParseError("damaged or cut short: its checksum does not match");
  return ByteReader(body.substr(0, body.size() - sizeof(Digest)));
}

Digest job_digest(std::string_view bytes) {
  return ByteReader(bytes.substr(bytes.size() - sizeof(Digest))).field<Digest>("the checksum");
}

std::string job_bytes(const JobFile& job) {
  const bool sumcheck = job.statement.scheme == Scheme::sumcheck;
  std::string bytes(sumcheck ? kSumcheckJob : kPolynomialJob);
  append_word(bytes, Job::kFormatVersion);
  if (!sumcheck) append_statement(bytes, job.statement);
  bytes += job.sumcheck.header;
  append_word(bytes, job.sharding.shards);
  append_word(bytes, job.sharding.tolerance);
  for (const auto* weights :
       {&job.sumcheck.subject.weights, &job.sumcheck.subject.vertex_weights}) {
    for (const std::int64_t weight : *weights) append_field(bytes, weight);
  }
  if (const auto* graph = std::get_if<Graph>(&job.input)) {
    append_words(bytes, GraphAccess::words(*graph));
  } else {
    bytes += instance_bytes(std::get<classic::Instance>(job.input));
  }
  seal(bytes);
  return bytes;
}

JobFile parse_job(std::string_view bytes, const Context& context) {
  return parse_untrusted([&] {
    if (bytes.starts_with(kProblemJob)) {
      throw ParseError(
          "it is the job of a program's own problem, which only that program can open");
    }
    if (bytes.starts_with(kCountJob))
      throw ParseError("it is the job of a count, which resumes when that count is run again");
    const bool sumcheck = bytes.starts_with(kSumcheckJob);
    ByteReader reader = unseal(bytes, sumcheck ? kSumcheckJob : kPolynomialJob, "job");
    JobFile job;
    std::optional<check::Header> second;
    if (sumcheck && is_second_sumcheck(reader.rest())) {
      job.statement = second.emplace(reader.rest()).statement;
      job.sumcheck.header = reader.rest().substr(0, second->size);
    } else if (sumcheck) {
      SumcheckHeader header(reader.rest());
      job.statement = std::move(header.statement);
      job.sumcheck.header = std::move(header.bytes);
    } else {
      job.statement = read_statement(reader);
    }
    reader = ByteReader(reader.rest().substr(job.sumcheck.header.size()));
    job.sharding = {reader.word("the shards"), reader.word("the tolerance")};
    if (second) read_weights(reader, *second, job.sumcheck.subject);

    const std::string_view input = reader.rest();
    if (sha256(std::as_bytes(std::span(input))) != job.statement.input) {
      throw ParseError(
          "its statement is about another graph or instance than the one that it holds");
    }
    job.input = job.statement.pattern ? ProofInput(parse_graph(input, context))
                                      : ProofInput(parse_instance(input));
    const auto* weights = std::get_if<classic::Instance>(&job.input);  // These have one encoding.
    if (weights != nullptr ? job.statement.primes != std::vector{weights->prime()}
        : sumcheck         ? digest_of(job.input) != job.statement.input
                           : input_mismatch(job.input, job.statement).has_value()) {
      throw ParseError("its input is not in its one order, or does not suit its statement");
    }
    if (sumcheck) job.sumcheck.subject.graph = std::get<Graph>(job.input);
    if (second && second->outline != check::Outline::of(job.sumcheck.subject.graph))
      throw ParseError("it misstates the graph's size or kind");
    return job;
  });
}

}  // namespace camelot::detail
