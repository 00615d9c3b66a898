<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="follower" instantiationToken="{follower}">
  <CoSimulation modelIdentifier="follower"/>
  <UnitDefinitions>
    <Unit name="km/h"><BaseUnit m="1" s="-1" factor="0.2777777777777778"/></Unit>
    <Unit name="ft"/>
    <Unit name="gravities"><BaseUnit m="1" s="-2" factor="9.80665"/></Unit>
  </UnitDefinitions>
  <TypeDefinitions>
    <Float64Type name="Speed" unit="km/h"/>
  </TypeDefinitions>
  <DefaultExperiment stepSize="0.02"/>
  <ModelVariables>
    <Float64 name="time" valueReference="100" causality="independent"/>
    <Float64 name="V" valueReference="0" causality="input" declaredType="Speed" start="0"/>
    <Float64 name="Range" valueReference="1" causality="input" unit="ft" max="500" start="0"/>
    <Float32 name="VLead" valueReference="2" causality="input" start="0"><Alias name="lead_speed_mps"/></Float32>
    <Boolean name="has_lead" valueReference="3" causality="input" start="false"/>
    <Float64 name="Gain" valueReference="4" causality="parameter" variability="fixed" start="0.2"/>
    <Int32 name="Fault" valueReference="5" causality="parameter" variability="tunable" start="0"/>
    <Float64 name="Command" valueReference="6" causality="output" unit="gravities"/>
    <Int32 name="Calls" valueReference="7" causality="output"/>
    <Int32 name="Instances" valueReference="8" causality="output"/>
    <Float64 name="Resource" valueReference="9" causality="output"/>
    <Float64 name="Table" valueReference="10" causality="parameter" variability="tunable" start="7 8 9"><Dimension start="3"/></Float64>
    <Float64 name="Echo" valueReference="13" causality="output"><Dimension valueReference="101"/></Float64>
    <UInt64 name="Size" valueReference="101" causality="structuralParameter" variability="fixed" start="3"/>
  </ModelVariables>
  <ModelStructure>
    <Output valueReference="6"/><Output valueReference="7"/><Output valueReference="8"/><Output valueReference="9"/><Output valueReference="13"/>
  </ModelStructure>
</fmiModelDescription>
