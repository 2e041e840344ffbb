/* Stands in for a directory's needs.h. In the library, units.mk gives each back end its flags. */
