// A command's result, as text or as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "camelot/field/natural.hpp"
#include "camelot/graph/pattern.hpp"
#include "commands.hpp"

namespace camelot::cli {

using Json = nlohmann::ordered_json;

// On one line. Names and messages may not be UTF-8, and may hold controls that only ASCII escapes.
[[nodiscard]] std::string dumped(const Json& json);

// Prints `json` under --json, and otherwise `text`. Returns `status`. `output` is a file that was
// written.
int finish(const Common& arguments, const Json& json, const std::string& text, int status = kDone,
           const std::string& output = {});

[[nodiscard]] std::string line_of(const Natural& count);

// A pattern in a table or in JSON: graph6, or its arcs and rules.
[[nodiscard]] std::string pattern_key(const Pattern& pattern);

void put_pattern(Json& json, const std::optional<Pattern>& pattern);

}  // namespace camelot::cli
