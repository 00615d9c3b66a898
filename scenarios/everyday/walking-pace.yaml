name: Follows at walking pace
description: Here the gap at rest is most of the gap to keep, so counting it twice, or not at all, shows.
any_car: true
matrix:
  speed: [7 km/h, 12 km/h]
duration: 60
ego: {speed: $speed}
lead: {gap: 12, speed: $speed}
expect:
  no_emergency: true
  during:
    - {from: 40, max_gap_error: 3%}
