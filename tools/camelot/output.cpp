#include "output.hpp"

#include <unistd.h>

#include <iostream>

namespace camelot::cli {

std::string dumped(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

int finish(const Common& arguments, const Json& json, const std::string& text, int status,
           const std::string& output) {
  clear_progress();
  // A result after a certificate would spoil it.
  const bool taken = status == kDone && is_open_as(STDOUT_FILENO, output);
  (taken ? std::cerr : std::cout) << (arguments.json ? dumped(json) + '\n' : text);
  return status;
}

std::string line_of(const Natural& count) { return to_string(count) + '\n'; }

std::string pattern_key(const Pattern& pattern) {
  const std::string text = pattern.text();
  return text.starts_with("g6:") ? text.substr(3) : text;
}

void put_pattern(Json& json, const std::optional<Pattern>& pattern) {
  if (!pattern) return;
  json["pattern"] = pattern_key(*pattern);
  json["induced"] = pattern->is_induced();
  if (!pattern->colours().empty()) json["colours"] = pattern->colours();
}

}  // namespace camelot::cli
