package project

import (
	"path"
	"slices"
	"strings"

	"twofold/internal/text"
)

var (
	mavenModule   = text.Pattern(`<(?:module|subproject)>\s*([^<]*?)(?:/pom\.xml)?\s*</`)
	gradleInclude = text.Pattern(`includeBuild\s*\(?\s*["']([^"']+)`)
	gradleRoots   = []string{"settings.gradle", "settings.gradle.kts"}
	gradleBuilds  = []string{"build.gradle", "build.gradle.kts"}
)

// detectMaven gives a module the check of the build that lists it, since it cannot be built without its siblings.
func detectMaven(tree Tree) (found Units) {
	folders := tree.foldersWith("pom.xml")
	parentOf := map[string]folder{}
	for _, f := range folders {
		for _, module := range pathsIn(f, f.read("pom.xml"), mavenModule()) {
			parentOf[module] = f
		}
	}
	for _, f := range folders {
		root := f
		for range len(parentOf) { // Modules may list each other.
			if parent, listed := parentOf[root.dir]; listed {
				root = parent
			}
		}
		isPluginsTest := root.dir == f.dir && strings.Contains("/"+f.dir+"/", "/src/")
		if !isPluginsTest || !slices.ContainsFunc(found, func(outer Unit) bool { return folder{dir: outer.dir}.holds(f.dir) }) {
			found = append(found, Unit{dir: f.dir, ecosystem: jvm, Commands: Commands{Checks: root.run(wrapperOr(root, "mvnw", "mvn") + " -B test")}})
		}
	}
	return found
}

// detectGradle leaves alone a folder that Maven builds too: both would run the same tests.
func detectGradle(tree Tree) (found Units) {
	for _, f := range tree.foldersWith(slices.Concat(gradleRoots, gradleBuilds)...) {
		_, inBuild := f.nearestAbove(func(above folder) bool { return above.has(gradleRoots...) })
		isPart := inBuild && (!f.has(gradleRoots...) || path.Base(f.dir) == "buildSrc")
		onlyPackages := f.dir != "." && !f.has(gradleRoots...) && !f.hasSourceOf(jvm)
		if isPart || onlyPackages || f.has("pom.xml") {
			continue
		}
		found = append(found, Unit{
			dir: f.dir, ecosystem: jvm, uses: pathsIn(f, f.read(gradleRoots[0])+f.read(gradleRoots[1]), gradleInclude()),
			Commands: Commands{Checks: gradleTest(f)},
		})
	}
	return found
}

// gradleTest lends an included build the wrapper above it, since few people have Gradle itself installed.
func gradleTest(f folder) []string {
	outer, found := f.nearestAbove(func(above folder) bool { return above.has("gradlew") })
	if found && !f.has("gradlew") {
		return outer.run("./gradlew --no-daemon -p " + argument(outer.relative(f.dir)) + " test")
	}
	return f.run(wrapperOr(f, "gradlew", "gradle") + " --no-daemon test")
}

// wrapperOr prefers the script with which a project pins its build tool.
func wrapperOr(f folder, wrapper, tool string) string {
	if f.has(wrapper) {
		return "./" + wrapper
	}
	return tool
}
