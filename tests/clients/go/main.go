// Runs statements with gocql and prints what they give: client PORT KEYSPACE.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/gocql/gocql"
	"gopkg.in/inf.v0"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func show(query *gocql.Query) {
	rows, err := query.Iter().SliceMap()
	must(err)
	for _, row := range rows {
		fmt.Println(row)
	}
}

func main() {
	cluster := gocql.NewCluster("127.0.0.1:" + os.Args[1])
	cluster.Keyspace = os.Args[2]
	cluster.Timeout = time.Minute
	cluster.ConnectTimeout = time.Minute
	cluster.Compressor = gocql.SnappyCompressor{}
	cluster.PoolConfig.HostSelectionPolicy = gocql.TokenAwareHostPolicy(gocql.RoundRobinHostPolicy())
	session, err := cluster.CreateSession()
	must(err)
	defer session.Close()

	insert := "INSERT INTO staff (dept, id, name, salary, rate, level, hired, badge, active, skills," +
		" scores, home) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	for i := 0; i < 25; i++ {
		home := map[string]interface{}{"street": fmt.Sprint("Secret-Street-", i), "zip": i}
		must(session.Query(insert, "ops", i, fmt.Sprint("Secret-Zoë-", i), 1000*i,
			inf.NewDec(int64(25*i), 2), i, time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC),
			gocql.UUID{15: byte(i)}, i%2 == 0, []string{"a", fmt.Sprint("s", i)},
			map[string]int{"q": i}, home).Exec())
	}
	must(session.Query("UPDATE staff SET name = ?, salary = ? WHERE dept = 'ops' AND id = 3",
		nil, gocql.UnsetValue).Exec())

	must(session.Query("UPDATE staff SET skills = :v WHERE dept = :d AND id = 4 IF skills != :v",
		gocql.NamedValue("v", []string{"twice"}), gocql.NamedValue("d", "ops"),
		gocql.NamedValue("v", []string{"twice"})).Exec())

	batch := session.NewBatch(gocql.LoggedBatch)
	batch.Query("INSERT INTO logins (email, visits) VALUES (?, ?)", "Secret-a@x", 7)
	batch.Query("INSERT INTO logins (email, visits) VALUES ('Secret-b@x', 8)")
	must(session.ExecuteBatch(batch))

	show(session.Query("SELECT * FROM staff WHERE dept = ?", "ops").PageSize(7))
	show(session.Query("SELECT sum(salary), avg(rate), max(hired), count(name) FROM staff"))
	show(session.Query("SELECT id FROM staff WHERE salary > :least ALLOW FILTERING",
		gocql.NamedValue("least", 21000)))
	show(session.Query("SELECT * FROM logins WHERE email = ?", "Secret-a@x"))

	var visits int
	applied, err := session.Query("UPDATE logins SET visits = 9 WHERE email = ? IF visits = ?",
		"Secret-b@x", 1).ScanCAS(&visits)
	must(err)
	fmt.Println(applied, visits)

	var refused gocql.RequestError
	if errors.As(session.Query("SELECT missing FROM staff").Exec(), &refused) {
		fmt.Println("error", refused.Code())
	}

	keyspace, err := session.KeyspaceMetadata(os.Args[2])
	must(err)
	staff := keyspace.Tables["staff"]
	for _, name := range staff.OrderedColumns {
		fmt.Println(name, staff.Columns[name].Validator)
	}
	fmt.Println("done")
}
