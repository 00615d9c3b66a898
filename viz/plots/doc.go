// Package plots draws traces and results as figures fit for a paper: PNG, SVG or
// PDF, the width of a page, with units on the axes and colours that colour-blind
// readers can tell apart.
//
// A line keeps its extremes but few of its points, so a figure's size and cost do
// not grow with the length of an episode. Titles and names are always plain text.
package plots
