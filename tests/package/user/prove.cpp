// Usage: prove GRAPH PATTERN. Prints the count if its proof verifies, and the plain count agrees.
#include <camelot/camelot.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const camelot::SubgraphCounter counter(camelot::read_graph(argv[1]));
  const auto pattern = camelot::Pattern::parse(argv[2]);
  const auto certificate = counter.prove(pattern);
  if (!counter.verify(pattern, certificate).accepted) return 1;
  if (counter.count(pattern) != certificate.count()) return 1;
  std::cout << certificate.count() << '\n';
}
