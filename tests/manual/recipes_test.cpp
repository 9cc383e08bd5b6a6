// The reference's code for orbits and motifs.
#include "camelot/count/display.hpp"
#include "camelot/count/motifs.hpp"
#include "camelot/count/orbits.hpp"
#include "camelot/graph/read.hpp"
#include "support/test.hpp"

TEST_CASE("the recipes' code runs", "[manual]") {
  const char* path = CAMELOT_FIXTURES "/version1/petersen.txt";
  //! [orbits]
  const camelot::GraphFile file = camelot::read_graph_file(path);
  const camelot::OrbitCounts orbits = camelot::vertex_orbits(file.graph, 5);
  const std::string name = file.names[0];
  const camelot::Natural pentagons = orbits.at(0, 34);  // Those through that vertex.
  //! [orbits]
  CHECK(name == "0");
  CHECK(pentagons == 6);

  //! [motifs]
  const auto rows = camelot::motifs(file.graph, 4, {.samples = 20, .seed = 1});
  const std::string chart = camelot::motifs_svg(rows, "My network");
  //! [motifs]
  CHECK(rows.size() == 6);
  CHECK_THAT(chart, camelot::test::mentions("My network"));
}
