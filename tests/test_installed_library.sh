#!/bin/sh
# Builds the melt example against the library that is installed under $1, as a shared and as a static
# one, with pkg-config and with CMake, and runs each program.
set -eu
prefix=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$prefix/share/minimd/examples/melt.c" "$scratch"
cd "$scratch"

export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
cat >Makefile <<'END'
all: shared static
shared: melt.c
	$(CC) $< $(shell pkg-config --cflags --libs minimd) -o $@
static: melt.c
	$(CXX) -x c++ $< $(subst -lminimd,-l:libminimd.a,$(shell pkg-config --static --cflags --libs minimd)) -o $@
END
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(melt C)
find_package(minimd 1.0 REQUIRED)
add_executable(shared melt.c)
target_link_libraries(shared minimd::minimd)
add_executable(static melt.c)
target_link_libraries(static minimd::static)
END
make --silent
cmake -B cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build cmake >/dev/null
for program in ./shared ./static cmake/shared cmake/static; do
    "$program" -screen none | grep '^The energy is -4.6223613'
done
if ldd static cmake/static | grep libminimd; then exit 1; fi
