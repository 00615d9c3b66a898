// Package external drives with other people's programs.
package external
