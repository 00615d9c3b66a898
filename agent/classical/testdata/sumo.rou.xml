<!-- An ACC car catches up with a lead, which then slows down and speeds up twice.
     Both stay above 15 m/s; below that, SUMO widens the gap to keep by up to 2 m. -->
<routes>
    <vType id="acc" carFollowModel="ACC" tau="1" minGap="0" length="5" accel="4" decel="9" emergencyDecel="9" speedFactor="1" speedDev="0"/>
    <vType id="scripted" sigma="0" length="5" accel="1" decel="2" maxSpeed="27" speedFactor="1" speedDev="0"/>
    <route id="road" edges="A0B0"/>
    <vehicle id="lead" type="scripted" route="road" depart="0" departPos="200" departSpeed="27">
        <stop lane="A0B0_0" startPos="2500" endPos="3000" speed="18"/>
        <stop lane="A0B0_0" startPos="4500" endPos="4800" speed="22"/>
    </vehicle>
    <vehicle id="ego" type="acc" route="road" depart="0" departPos="10" departSpeed="26"/>
</routes>
