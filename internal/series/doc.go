// Package series reads logs of measurements: tables whose columns are found by
// what they mean, and converted to SI.
//
// A caller lists its [Role]s. A [Mapping] from the user names the columns that
// their headings do not give away. A cell that cannot be right counts as missing
// and is reported in a note; a column that is mostly such cells is an error.
package series
