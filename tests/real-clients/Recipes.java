import java.util.Scanner;
import java.util.concurrent.Executors;
import org.apache.curator.framework.*;
import org.apache.curator.framework.recipes.cache.*;
import org.apache.curator.framework.recipes.leader.*;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.ExponentialBackoffRetry;

/** A Curator with its default settings. It stands for master, caches /config, and takes commands. */
public class Recipes {
    public static void main(String[] args) throws Exception {
        CuratorFramework curator = CuratorFrameworkFactory.newClient(args[0], new ExponentialBackoffRetry(1000, 3));
        curator.getConnectionStateListenable().addListener((client, state) -> System.out.println(state));
        curator.start();
        curator.blockUntilConnected();
        System.out.println("session " + curator.getZookeeperClient().getZooKeeper().getSessionId());

        CuratorCache cache = CuratorCache.build(curator, "/config");
        cache.listenable().addListener((type, old, node) -> System.out.println("cached " + new String(node.getData())));
        cache.start();
        LeaderLatch latch = new LeaderLatch(curator, "/master");
        latch.addListener(new LeaderLatchListener() {
            public void isLeader() { System.out.println("master"); }
            public void notLeader() { System.out.println("deposed"); }
        }, Executors.newSingleThreadExecutor());
        latch.start();

        InterProcessMutex lock = new InterProcessMutex(curator, "/lock");
        for (Scanner in = new Scanner(System.in); in.hasNextLine();) {
            String line = in.nextLine();
            switch (line) {
                case "lock" -> lock.acquire();
                case "unlock" -> lock.release();
                case "hosts" -> line = curator.getZookeeperClient().getCurrentConnectionString();
                default -> curator.create().orSetData().forPath("/config", line.getBytes());
            }
            System.out.println("done " + line);
        }
    }
}
