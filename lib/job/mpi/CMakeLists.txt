# The optional component Camelot::mpi.
add_library(camelot_mpi STATIC count.cpp mpi.cpp ranks.cpp)
add_library(Camelot::mpi ALIAS camelot_mpi)
camelot_configure_target(camelot_mpi)
set_target_properties(camelot_mpi PROPERTIES EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON)
target_link_libraries(camelot_mpi
  PUBLIC Camelot::camelot MPI::MPI_CXX PRIVATE $<BUILD_INTERFACE:camelot_internal>)
