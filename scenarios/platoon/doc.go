// Package platoon drives cars in line behind one leader, to show whether a wave grows.
package platoon
