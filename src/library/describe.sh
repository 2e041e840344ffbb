#!/bin/sh
# Writes the files by which pkg-config and CMake find an installed library. They name each folder by the way to it
# from their own, so the installed tree can be moved.
set -eu
build=$1 version=$5 soname=$6 shared=$7

# Absolute, with no ".", ".." or doubled slash, and with a slash at the end.
plain() (
  case $1 in /*) path=$1 ;; *) path=$PWD/$1 ;; esac
  result='' IFS=/
  set -f
  for part in $path; do
    case $part in '' | .) ;; ..) result=${result%/*} ;; *) result=$result/$part ;; esac
  done
  printf '%s/' "$result"
)

# The way from one plain folder to another, such as /../include.
way() (
  from=$1 up=''
  while [ "${2#"$from"}" = "$2" ]; do from=${from%/*/}/ up=$up/..; done
  way=$up/${2#"$from"}
  printf '%s' "${way%/}"
)

prefix=$(plain "$2") libdir=$(plain "$3") includedir=$(plain "$4")

# pkg-config leaves out the system's own folders only if they are spelled plainly.
if [ "$prefix" = /usr/ ]; then start=/usr; else start="\${pcfiledir}$(way "${libdir}pkgconfig/" "$prefix")"; fi
escaped() { way "$@" | sed 's/ /\\ /g'; }

cat >"$build/pace25519.pc" <<END
prefix=$start
libdir=\${prefix}$(escaped "$prefix" "$libdir")
includedir=\${prefix}$(escaped "$prefix" "$includedir")

Name: pace25519
Description: Ed25519 and X25519
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} -lpace25519
END

# The name, the kind, the file, and any further properties.
target() {
  cat <<END
add_library(pace25519::$1 $2 IMPORTED)
set_target_properties(pace25519::$1 PROPERTIES
  IMPORTED_LOCATION "\${_pace25519_lib}/$3" ${4-}
  INTERFACE_INCLUDE_DIRECTORIES "\${_pace25519_include}")
END
}

{
  cat <<END
if(TARGET pace25519::pace25519)
  return()
endif()
get_filename_component(_pace25519_lib "\${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
get_filename_component(_pace25519_include "\${_pace25519_lib}$(way "$libdir" "$includedir")" ABSOLUTE)
END
  target static STATIC libpace25519.a
  if [ "$shared" = yes ]; then
    target pace25519 SHARED "libpace25519.so.$version" "IMPORTED_SONAME $soname"
  else
    target pace25519 STATIC libpace25519.a
  fi
} >"$build/pace25519-config.cmake"

cat >"$build/pace25519-config-version.cmake" <<END
set(PACKAGE_VERSION $version)
if(NOT PACKAGE_FIND_VERSION VERSION_GREATER PACKAGE_VERSION AND PACKAGE_FIND_VERSION_MAJOR EQUAL ${version%%.*})
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_FIND_VERSION VERSION_EQUAL PACKAGE_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
END
