/* numbering.h: file names with a number in them, in place of %d or %04d. */
#ifndef YD_NUMBERING_H
#define YD_NUMBERING_H

/* False for null. */
bool yd_name_is_numbered(const char *pattern);

/* Any other % stands for itself. Release the name with free(). */
char *yd_name_with_number(const char *pattern, int number);

/* The name with the lowest number, from 1 up, that no file has yet. */
char *yd_name_unused(const char *pattern);

#endif
