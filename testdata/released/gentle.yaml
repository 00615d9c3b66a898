name: Gentle following
duration: 20
ego: {speed: 24, set_speed: 30}
lead: {gap: 48, speed: 24}
events:
  - {at: 2, accel: -0.5, until_speed: 22}
  - {at: 11, accel: 0.4, until_speed: 24}
