name: Damps a wave with a period of $period
description: >-
  The lead's speed swings, and the ego's must swing no more, or a line of such cars
  would amplify the wave. This is the leader to give to "headway platoon".
any_car: true
matrix:
  period: [5 s, 7 s, 10 s, 15 s, 20 s, 30 s, 45 s, 60 s]
duration: 60 + 4 * $period
ego: {speed: 20}
lead: {gap: 34, speed: 20}
events:
  - {at: 0, swing: {amplitude: 1, period: $period}}
expect:
  min_speed: 19
  max_speed: 21
  no_emergency: true
