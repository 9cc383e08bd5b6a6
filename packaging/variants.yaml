# The compilers that Camelot is tested with, on the oldest system that the packages serve.
cxx_compiler: [gxx]
cxx_compiler_version: ["12"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
cuda_version: ["13.0"]
