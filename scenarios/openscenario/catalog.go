package openscenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// catalogs holds entries by the name of their catalog, and then by their own.
type catalogs map[string]map[string]*node

// readCatalogs reads the catalogs in a directory.
func readCatalogs(dir string) (catalogs, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	found := catalogs{}
	for _, file := range files {
		if !strings.EqualFold(filepath.Ext(file.Name()), ".xosc") || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		root, err := readXML(filepath.Join(dir, file.Name()), "OpenSCENARIO")
		if err != nil {
			return nil, err
		}
		e := element{root, newScope()}
		for catalog := range e.children("Catalog") {
			name := catalog.text("name")
			if found[name] == nil {
				found[name] = map[string]*node{}
			}
			for entry := range catalog.children() {
				found[name][entry.text("name")] = entry.node
			}
		}
		if e.err != nil {
			return nil, e.err
		}
	}
	return found, nil
}

// resolve returns an element in the scope of its own parameters or, if it is a
// CatalogReference, the entry in that of the assigned ones. It must be of one of the kinds.
func (w *world) resolve(e element, kinds ...string) element {
	var assigned []assignment
	if e.name == "CatalogReference" {
		assigned = e.within("ParameterAssignments").assignments()
		e = w.entry(e, kinds)
	}
	if !slices.Contains(kinds, e.name) {
		e.fail("%s is not supported here; expected %s", e.name, strings.Join(kinds, ", "))
	}
	return e.declare(assigned)
}

// entry finds what a CatalogReference names, in the locations for the kinds.
func (w *world) entry(reference element, kinds []string) element {
	catalog, name := reference.text("catalogName"), reference.text("entryName")
	var searched []string
	var unreadable error // matters only if the entry is nowhere else
	var entries map[string]*node
	for location := range w.catalogLocations.children() {
		if !slices.Contains(kinds, strings.TrimSuffix(location.name, "Catalog")) {
			continue
		}
		dir := location.child("Directory").link("path")
		found, err := w.file.catalogs.get(dir, readCatalogs)
		if entry := found[catalog][name]; entry != nil {
			return element{entry, reference.scope}
		} else if found[catalog] != nil {
			entries = found[catalog]
		}
		if searched = append(searched, dir.String()); unreadable == nil {
			unreadable = err
		}
	}
	switch {
	case entries != nil:
		reference.fail("the catalog %q has no entry %q%s", catalog, name, suggestion(name, entries))
	case unreadable != nil:
		reference.fail("cannot read the catalog %q: %w", catalog, unreadable)
	case searched == nil:
		reference.fail("the catalog %q is missing: CatalogLocations has no %sCatalog", catalog, kinds[0])
	default:
		reference.fail("the catalog %q is missing from %s", catalog, strings.Join(searched, " and "))
	}
	return reference
}
