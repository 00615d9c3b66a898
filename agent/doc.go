// Package agent finds a controller by its name, and holds the settings of all of them.
// Its subpackages have the learned policy, its training, the classical controllers
// and other people's programs.
//
// A controller only asks. The shield in package sim decides what the car gets,
// so no controller here can break its promises. Headway's own controllers share
// two aids: they cruise on an empty road, and hold the car at a standstill.
package agent
