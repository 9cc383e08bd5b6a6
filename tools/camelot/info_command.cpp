// The command that describes a file or a job, and verifies nothing.
#include "graph/formats/formats.hpp"
#include "graph/graph_access.hpp"
#include "graph_input.hpp"
#include "job/count/folder.hpp"
#include "proof_output.hpp"

namespace camelot::cli {
namespace {

struct InfoArguments : GraphArguments {
  std::string form;
  bool due = false;
};

void add_info(CommandLine& line, InfoArguments& arguments) {
  line.text("PATH", arguments.input, "A graph file, a certificate or a job's folder");
  line.text("--form", arguments.form, "A classic instance of weights, in place of PATH");
  line.flag("--due", arguments.due, "Also list the shards that `work` would compute");
  add_reading(line, arguments);
}

Json describe_path(const InfoArguments& arguments, const Context& context) {
  Json json;
  std::error_code absent;
  const bool is_job = std::filesystem::is_directory(arguments.input, absent) &&
                      detail::tudataset_arcs(arguments.input).empty();
  if (!is_job) arguments.refuse("--due", "anything but a job");
  if (is_job || !arguments.form.empty() || is_certificate_file(arguments.input)) {
    arguments.refuse(kReadingFlags, "anything but a graph");
  }
  if (!arguments.form.empty()) {
    const auto instance = classic::read_instance(arguments.form);
    json["kind"] = "instance";
    json["side"] = instance.side();
    json["prime"] = instance.prime();
    json["digest"] = to_hex(instance.digest());
  } else if (const auto count = is_job ? detail::read_count_job(arguments.input) : std::nullopt) {
    arguments.refuse("--due", "the job of a count, which resumes when that count is run again");
    json["kind"] = "count job";
    json["version"] = Job::kFormatVersion;
    json["graph"] = to_hex(count->graph);
    json["finished"] = detail::has_count_answer(arguments.input);
  } else if (is_job) {
    const Job job = Job::open(arguments.input, context);
    json["kind"] = "job";
    json["version"] = Job::kFormatVersion;
    put_job(json, job);
    const auto missing = job.missing_shards();
    json["missing"] = missing;
    if (arguments.due) json["due"] = job.due_shards(context);
    put_unreadable(json, job, missing);
  } else if (is_certificate_file(arguments.input)) {
    const Certificate certificate = read_certificate(arguments.input);
    note("note: this is only what the certificate claims; `camelot verify` checks it");
    json["kind"] = "certificate";
    json["version"] = certificate.statement().version;
    put_certificate(json, certificate);
    if (const auto length = certificate.proof().length()) json["coefficients"] = length;
  } else {
    const GraphFile file = load_graph(arguments, context);
    json["kind"] = "graph";
    json["format"] = to_string(file.format);
    json["vertices"] = file.graph.vertex_count();
    json["edges"] = file.graph.edge_count();
    json["loops"] = file.loops;
    json["repeats"] = file.repeats;
    json["graphs"] = file.graph_count;
    json["digest"] = to_hex(detail::GraphAccess::by_names(file.graph).digest());
  }
  return json;
}

int run_info(const InfoArguments& arguments) {
  if (arguments.input.empty() == arguments.form.empty()) {
    throw InvalidArgument("info takes either PATH or --form");
  }
  const Json json = describe_path(arguments, arguments.device.context());
  std::string text;
  for (const auto& [key, value] : json.items()) {
    const auto words = value.is_string() ? value.get<std::string>() : dumped(value);
    text += key + ": " + printable(words) + '\n';
  }
  return finish(arguments, json, text);
}

}  // namespace

void add_info_command(Commands& commands) {
  commands.add("info", add_info, run_info, "Describe a graph, a certificate, a job or an instance");
}

}  // namespace camelot::cli
