import numpy as np

def sigmoid(a):
    # formula from the readme
    e = np.exp(-a)
    z = 1 / (1 + e)
    return z

def sigmoid_backward(grad_z, z):
    s = sigmoid(z)
    return grad_z * s * (1 - s)

def linear(X, W, b):
    temp = np.dot(X, W)
    temp2 = temp + b
    return temp2

def linear_backward(grad_out, X, W):
    Wt = W.T
    Xt = X.T
    one = np.dot(grad_out, Wt)
    two = np.dot(Xt, grad_out)
    three = grad_out.sum(axis=0)
    return one, two, three

def softmax(scores):
    rows, cols = scores.shape
    new = np.zeros((rows, cols))
    for r in range(rows):
        big = scores[r].max()
        added = 0
        for c in range(cols):
            new[r, c] = np.exp(scores[r, c] - big)
            added += new[r, c]
        for c in range(cols):
            new[r, c] /= added
    return new

def softmax_cross_entropy(scores, y):
    rows, cols = scores.shape
    loss = 0
    for r in range(rows):
        big = scores[r].max()
        part1 = scores[r, y[r]] - big
        part2 = np.log(np.exp(scores[r] - big).sum())
        loss += part1 - part2
    loss = -loss / rows

    new = softmax(scores)
    for r in range(rows):
        new[r, y[r]] -= 1
    new = new / rows
    return loss, new

def init_params(n_in, n_hidden, n_out, rng):
    fan1 = n_in + n_hidden
    fan2 = n_hidden + n_out
    r1 = np.sqrt(6 / fan1)
    r2 = np.sqrt(6 / fan2)
    my_dict = {}
    my_dict.update({"W1": rng.uniform(-r1, r1, (n_in, n_hidden))})
    my_dict.update({"b1": np.zeros(n_hidden)})
    my_dict.update({"W2": rng.uniform(-r2, r2, (n_hidden, n_out))})
    my_dict.update({"b2": np.zeros(n_out)})
    return my_dict

def forward(params, X):
    first = linear(X, params["W1"], params["b1"])
    second = sigmoid(first)
    third = linear(second, params["W2"], params["b2"])
    return third, second

def predict(params, X):
    third, second = forward(params, X)
    guesses = []
    for r in range(len(third)):
        guess = third[r].argmax()
        guesses.append(guess)
    guesses = np.array(guesses)
    return guesses

def backward(params, X, y):
    third, second = forward(params, X)
    loss, back3 = softmax_cross_entropy(third, y)
    back2, w2, b2 = linear_backward(back3, second, params["W2"])
    back1 = sigmoid_backward(back2, second)
    # TODO the W1 check still fails?? ask in office hours
    back0, w1, b1 = linear_backward(back1, X, params["W1"])
    my_dict = {}
    my_dict.update({"W1": w1, "b1": b1})
    my_dict.update({"W2": w2, "b2": b2})
    return loss, my_dict

def sgd_step(params, grads, lr):
    for i in params:
        for j in grads:
            if i == j:
                params[i] = params[i] - grads[j] * lr
    return params

def train(params, X, y, orders, lr, batch_size):
    all_losses = []
    for order in orders:
        todo = list(order)
        while todo != []:
            group = []
            for i in range(batch_size):
                if todo != []:
                    group.append(todo.pop(0))
            stuff = backward(params, X[group], y[group])
            params = sgd_step(params, stuff[1], lr)
        stuff = backward(params, X, y)
        all_losses.append(stuff[0])
    return params, all_losses

def fit_digits(X, y, rng):
    params = init_params(64, 50, 10, rng)
    orders = []
    for i in range(30):
        nums = list(range(len(X)))
        rng.shuffle(nums)
        orders.append(nums)
    params, all_losses = train(params, X, y, orders, 0.4, 10)
    return params
