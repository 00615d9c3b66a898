// Package report writes results as HTML pages.
//
// A page is one file that needs no other and no network: its style and its plots
// are inside it, and it has no script. Whatever users have named is shown as text.
package report
