<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="headway" guid="{{.GUID}}" generationTool="Headway" variableNamingConvention="structured"
  description="{{if .Layers}}An adaptive cruise controller behind a safety shield{{else}}A safety shield for a cruise controller{{end}}. It reads its inputs every {{.Step}} s. Not certified for a road.">
  <CoSimulation modelIdentifier="headway" canHandleVariableCommunicationStepSize="true" canNotUseMemoryManagementFunctions="true">
    <SourceFiles>
      <File name="headway_fmu.c"/>
      <File name="headway_shield.c"/>
{{- if .Layers}}
      <File name="headway_policy.c"/>
{{- end}}
    </SourceFiles>
  </CoSimulation>
  <UnitDefinitions>
    <Unit name="s"><BaseUnit s="1"/></Unit>
    <Unit name="m"><BaseUnit m="1"/></Unit>
    <Unit name="m/s"><BaseUnit m="1" s="-1"/></Unit>
    <Unit name="m/s2"><BaseUnit m="1" s="-2"/></Unit>
  </UnitDefinitions>
  <DefaultExperiment startTime="0" stopTime="10" stepSize="{{.Step}}"/>
  <VendorAnnotations>
    <Tool name="Headway">
      <HeadwaySettings>
{{- range .Settings}}
        <Setting key="{{.Key}}" value="{{html .Value}}"/>
{{- end}}
      </HeadwaySettings>
    </Tool>
  </VendorAnnotations>
  <ModelVariables>
{{- range $i, $s := .Signals}}
    <ScalarVariable name="{{.Variable}}" valueReference="{{$i}}" description="{{html .Description}}" variability="{{if and (eq .Type "Real") (not .Output)}}continuous{{else}}discrete{{end}}" causality="{{if .Output}}output" initial="exact{{else}}input{{end}}">
      <{{.Type}}{{with .Unit}} unit="{{.}}"{{end}} start="{{if eq .Type "Boolean"}}false{{else}}{{.Start}}{{end}}"/>
    </ScalarVariable>
{{- end}}
  </ModelVariables>
  <ModelStructure>
    <Outputs>
{{- range $i, $s := .Signals}}{{if .Output}}
      <Unknown index="{{next $i}}" dependencies=""/>
{{- end}}{{end}}
    </Outputs>
  </ModelStructure>
</fmiModelDescription>
