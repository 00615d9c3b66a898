// Package palette holds the colours of all Headway's pictures. They are those of
// Okabe and Ito, which readers with any common colour blindness can tell apart.
package palette
