#include "camelot/count/display.hpp"

#include <expat.h>

#include <set>

#include "camelot/count/census.hpp"
#include "subsets.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;

namespace {

// What an XML parser finds in a document.
struct Parsed {
  explicit Parsed(const std::string& xml) {
    XML_Parser parser = XML_ParserCreate(nullptr);
    XML_SetUserData(parser, this);
    XML_SetStartElementHandler(parser, [](void* self, const char* name, const char**) {
      ++static_cast<Parsed*>(self)->elements[name];
    });
    XML_SetCharacterDataHandler(parser, [](void* self, const char* data, int length) {
      static_cast<Parsed*>(self)->text.append(data, length);
    });
    const auto status = XML_Parse(parser, xml.data(), xml.size(), XML_TRUE);
    XML_ParserFree(parser);
    REQUIRE(status == XML_STATUS_OK);
  }

  std::map<std::string, std::size_t> elements;
  std::string text;
};

}  // namespace

TEST_CASE("patterns have their common names", "[display]") {
  for (const std::string name :
       {"K1", "K2", "P3", "triangle", "claw", "paw", "diamond", "C4", "K4", "house", "bowtie",
        "star5", "wheel5", "K2,3", "K1,1,3", "prism", "empty4", "K12", "empty12"}) {
    CHECK(common_name(Pattern::parse(name)) == name);
  }
  CHECK(common_name(Pattern::parse("0,1-2,2-3,4")) == "P3+2K1");
  CHECK(common_name(Pattern::parse("0-1,2-3")) == "2K2");
  CHECK(common_name(Pattern::parse("0>1,1>2,2>3")).empty());

  std::set<std::string> names;
  std::size_t connected = 0;
  for (const auto& pattern : test::all_patterns(5)) {
    names.insert(common_name(pattern));
    connected += is_connected(pattern) ? 1 : 0;
    CHECK(Pattern::parse(edge_text(pattern)) == pattern);
  }
  CHECK(connected == 21);
  CHECK(names.size() == 34);
  CHECK(!names.contains(""));
}

TEST_CASE("a chart draws every pattern", "[display]") {
  const auto rows = census(test::random_digraph(20, 30, 1), 3, {});
  auto chart = Parsed(census_svg(rows));
  CHECK(chart.elements["circle"] == 16 * 3);
  CHECK(chart.elements["path"] == 48);  // Arrow heads.
  CHECK_THAT(chart.text, test::mentions("030C"));

  CHECK(Parsed(motifs_svg(motifs(test::random_graph(20, 0.3, 1), 4, {.samples = 3})))
            .elements["circle"] == 6 * 4);
  CHECK(Parsed(census_svg({})).elements["circle"] == 0);
}

TEST_CASE("a chart's title stays text", "[display]") {
  const std::string markup = R"(<a href="x">&amp; ]]> \ é</a>)";
  auto chart = Parsed(census_svg({}, markup));
  CHECK_THAT(chart.text, test::mentions(markup));
  CHECK(chart.elements["a"] == 0);
  for (const char* bytes :
       {"\x01", "\xff", "\xc3<", "\xef\xbf\xbe", "\xed\xa0\x80", "\xf0\x9f", "\xc0\xaf"}) {
    CHECK_THAT(Parsed(motifs_svg({}, "before" + std::string(bytes) + "after")).text,
               test::mentions("before\\"));
  }
}

TEST_CASE("a pattern is drawn in its colours", "[display]") {
  const auto svg = pattern_svg(Pattern::parse("P4").with_colours({"blue", "<b>", "*", "other"}));
  CHECK(Parsed(svg).text == "blue<b>*other");
  for (const std::string fill : {"blue", "orange", "green"}) {
    CHECK_THAT(svg, test::mentions("fill=\"" + fill + '"'));
  }
  CHECK(Parsed(pattern_svg(Pattern::parse("K12"))).elements["line"] == 66);
}
