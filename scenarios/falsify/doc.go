// Package falsify searches fair traffic for a collision that braking could have avoided.
package falsify
