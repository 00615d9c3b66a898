name: Cut-in at 70 km/h, 1.5 s from collision
description: Only braking close to the car's limit avoids contact.
duration: 40
ego: {speed: 120 km/h, set_speed: 120 km/h}
events:
  - {at: 2, cut_in: {gap: 20.83, speed: 70 km/h}}
expect:
  min_gap: 0.5
  final_speed: {min: 68 km/h, max: 72 km/h}
