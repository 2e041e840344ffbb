/* Stands in for a directory's config.h. In the library, units.mk gives the numbers as flags. */
