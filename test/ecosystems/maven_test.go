package ecosystems

import (
	"path/filepath"
	"testing"

	"twofold/internal/testkit/tools"
)

// debianRepository lets Maven work offline.
const debianRepository = "/usr/share/maven-repo"

func TestAMavenModuleIsTestedWithItsBuild(t *testing.T) {
	skipIfShort(t)
	plugins := ""
	for _, name := range []string{"maven-resources-plugin", "maven-compiler-plugin", "maven-surefire-plugin"} {
		jars, _ := filepath.Glob(filepath.Join(debianRepository, "org/apache/maven/plugins", name, "*", "*.jar"))
		if len(jars) == 0 {
			tools.Skip(t, "this test needs Debian's "+name+": see README.md")
		}
		plugins += "<plugin><artifactId>" + name + "</artifactId><version>" + filepath.Base(filepath.Dir(jars[0])) + "</version></plugin>"
	}
	const identity = "<groupId>test.shop</groupId><artifactId>shop</artifactId><version>1</version>"
	w := world(t, map[string]string{
		".gitignore": "target\n",
		"server/pom.xml": "<project><modelVersion>4.0.0</modelVersion>" + identity + "<packaging>pom</packaging><modules><module>cart</module></modules>" +
			"<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>" +
			"<build><plugins>" + plugins + "</plugins></build></project>",
		"server/cart/pom.xml": "<project><modelVersion>4.0.0</modelVersion><parent>" + identity + "</parent><artifactId>cart</artifactId>" +
			"<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies></project>",
		"server/cart/src/main/java/Cart.java":     "class Cart { static int limit = 1; }\n",
		"server/cart/src/test/java/CartTest.java": "public class CartTest { @org.junit.Test public void limit() { org.junit.Assert.assertEquals(1, Cart.limit); } }\n",
	}, "mvn", "java")
	w.Write("../home/.m2/settings.xml", "<settings><offline>true</offline><localRepository>"+debianRepository+"</localRepository></settings>")
	w.Env = append(w.Env, "MAVEN_OPTS=-Duser.home="+filepath.Join(w.Work, "home"))

	const file = " > server/cart/src/main/java/Cart.java"
	run := task(w, "echo 'class Cart { static int limit = 2; }'"+file, "echo 'class Cart { static int limit = 1, most = 2; }'"+file)
	want(t, "checks", checksOf(run), "cd server && mvn -B test")
	wantFixerTold(t, w, "expected:<1> but was:<2>")
}
